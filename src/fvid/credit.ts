import { oneLine } from '../text/one-line.js';
import type { Credit } from './footage.js';

const MOST_CHARACTERS = 300;

/** As Creative Commons licences ask: title, author, licence, and that the work was changed. */
export function creditLine({ title, author, licence }: Credit): string {
  return `“${title}” by ${author}, ${licence}, trimmed`;
}

/** Credits are written by strangers. */
export function creditText(text: string): string {
  return oneLine(text, MOST_CHARACTERS);
}
