import type { Credit } from './footage.js';

const MOST_CHARACTERS = 300;

/** As Creative Commons licences ask: title, author, licence, and that the work was changed. */
export function creditLine({ title, author, licence }: Credit): string {
  return `“${title}” by ${author}, ${licence}, trimmed`;
}

/** Credits are written by strangers, and control characters in them would reach the terminal. */
export function oneLine(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, MOST_CHARACTERS);
}
