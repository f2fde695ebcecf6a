import { randomLcg, randomNormal } from 'd3-random';

/** A seeded source of chance. The same seed gives the same draws on every system. */
export interface Random {
  /** In [0, 1). */
  uniform(): number;
  /** Mean 0, standard deviation 1. */
  normal(): number;
  /** A shuffled copy. */
  shuffle<Item>(items: readonly Item[]): Item[];
}

/** `stream` separates independent uses of one seed. */
export function seededRandom(seed: number, stream = 0): Random {
  // Neighbouring seeds give a congruential generator nearly equal first draws, so scramble them.
  const uniform = randomLcg(scramble(scramble(seed) + stream) / 2 ** 32);
  return {
    uniform,
    normal: randomNormal.source(uniform)(),
    shuffle: (items) =>
      items
        .map((item) => ({ item, key: uniform() }))
        .sort((a, b) => a.key - b.key)
        .map(({ item }) => item),
  };
}

function scramble(value: number): number {
  const first = Math.imul(value ^ (value >>> 16) ^ 0x9e3779b9, 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}
