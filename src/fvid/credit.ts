import type { Credit } from './footage.js';

/** As Creative Commons licences ask: title, author, licence, and that the work was changed. */
export function creditLine({ title, author, licence }: Credit): string {
  return `“${title}” by ${author}, ${licence}, trimmed`;
}
