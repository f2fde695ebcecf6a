import { seededRandom } from '../../math/random.js';
import { type Example, labelsOf } from './example.js';

const HELD_ASIDE_EVERY = 5;
/** Linear heads gain little from more. */
const MOST_PER_CLASS = 200;
export const MOST_PICTURES = 2000;

/** Pictures by their rarest class, shuffled. Those that show no class make a group too. */
function groupsOf(examples: readonly Example[], seed: number): Example[][] {
  const counts = new Map<string, number>();
  for (const label of examples.flatMap(labelsOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const groups = new Map<string | undefined, Example[]>();
  for (const example of seededRandom(seed).shuffle(examples)) {
    const [rarest] = labelsOf(example).sort((a, b) => counts.get(a)! - counts.get(b)!);
    if (!groups.get(rarest)?.push(example)) groups.set(rarest, [example]);
  }
  return [...groups.values()];
}

/** No more pictures than are worth the time, with the classes in balance. */
export function sampleExamples(examples: readonly Example[], seed: number): Example[] {
  const groups = groupsOf(examples, seed);
  const most = Math.min(MOST_PER_CLASS, Math.floor(MOST_PICTURES / groups.length));
  return groups.flatMap((group) => group.slice(0, most));
}

/** A fifth of each class, and at least one of three. */
export function holdAside(examples: readonly Example[], seed: number): Set<Example> {
  return new Set(
    groupsOf(examples, seed).flatMap((group) => group.filter((_, at) => at % HELD_ASIDE_EVERY === 2)),
  );
}
