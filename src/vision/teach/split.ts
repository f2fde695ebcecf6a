import { group, least, rollup } from 'd3-array';
import { seededRandom } from '../../math/random.js';
import { type Example, labelsOf } from './example.js';

const HELD_ASIDE_EVERY = 5;
/** Linear heads gain little from more. */
const MOST_PER_CLASS = 200;
const MOST_PICTURES = 2000;

/** Pictures by their rarest class among `labels`, shuffled. All those that show none make one more group. */
function groupsOf(examples: readonly Example[], labels: readonly string[], seed: number): Example[][] {
  const shownIn = (example: Example): string[] => labelsOf(example).filter((label) => labels.includes(label));
  const counts = rollup(
    examples.flatMap(shownIn),
    ({ length }) => length,
    (label) => label,
  );
  const rarestIn = (example: Example): string | undefined =>
    least(shownIn(example), (label) => counts.get(label));
  return [...group(seededRandom(seed).shuffle(examples), rarestIn).values()];
}

/** No more pictures than are worth the time, with the classes in balance. */
export function sampleExamples(
  examples: readonly Example[],
  labels: readonly string[],
  seed: number,
): Example[] {
  const groups = groupsOf(examples, labels, seed);
  const most = Math.min(MOST_PER_CLASS, Math.floor(MOST_PICTURES / groups.length));
  return groups.flatMap((alike) => alike.slice(0, most));
}

/** A fifth of each class, and at least one of three. */
export function holdAside(
  examples: readonly Example[],
  labels: readonly string[],
  seed: number,
): Set<Example> {
  return new Set(
    groupsOf(examples, labels, seed).flatMap((alike) => alike.filter((_, at) => at % HELD_ASIDE_EVERY === 2)),
  );
}
