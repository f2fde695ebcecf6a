import type { Random } from './random.js';

export function between(random: Random, lowest: number, highest: number): number {
  return lowest + (highest - lowest) * random.uniform();
}

/** Log-normal: `spread` is the standard deviation of the logarithm. */
export function around(random: Random, median: number, spread: number): number {
  return median * Math.exp(spread * random.normal());
}

export function oneOf<Item>(random: Random, items: readonly Item[]): Item {
  return items[Math.floor(random.uniform() * items.length)]!;
}
