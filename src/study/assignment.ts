import { seededRandom } from '../math/random.js';
import type { StudyPlace } from '../session/format.js';
import type { Study } from './study.js';

/** A session that fills a place: completed, or running now. One that was given up frees its place. */
export interface Taken {
  sessionId: string;
  place: StudyPlace;
  groups: string[];
  completed: boolean;
}

/**
 * The next participant's place. They go to the condition with the fewest of their group, then the fewest in all.
 * Ties fall by the study's seed, so conditions fill in shuffled blocks.
 */
export function assign(id: string, study: Study, taken: readonly Taken[], group: string | null): StudyPlace {
  const inGroup = ({ groups }: Taken): boolean => (groups[0] ?? null) === group;
  const within = (condition: string | null): Taken[] =>
    taken.filter(({ place }) => place.condition === condition);
  const place = (condition: string | null): StudyPlace => ({
    id,
    condition,
    order: rarestOrder(within(condition), inGroup, study),
    follows: null,
  });
  if (study.mode === 'comparison') return place(null);

  const open = seededRandom(study.seed, taken.length + 1)
    .shuffle(study.conditions)
    .flatMap(({ name, policy, follows }): StudyPlace[] => {
      if (policy !== 'yoked') return [place(name)];
      const paired = new Set(within(name).map((yoked) => yoked.place.follows));
      const leader = within(follows).find(
        (session) => session.completed && inGroup(session) && !paired.has(session.sessionId),
      );
      return leader ? [{ id, condition: name, order: leader.place.order, follows: leader.sessionId }] : [];
    });
  return fewest(open, ({ condition }) => within(condition), inGroup);
}

/** Topics for an opening, or videos for a comparison, in one of the study's balanced orders. */
export function inBalancedOrder<Item>(items: readonly Item[], order: number, seed: number): Item[] {
  const shuffled = seededRandom(seed).shuffle(items);
  return williamsRow(items.length, order).map((index) => shuffled[index]!);
}

export function topicsOf({ clips }: Study): string[] {
  return [...new Set(clips.map(({ topic }) => topic))].sort();
}

/** How many participants it takes for each item to come in each position, and after each other, equally often. */
export function orderCount(itemCount: number): number {
  return itemCount % 2 === 0 ? itemCount : 2 * itemCount;
}

/** A row of a Williams square: 0, 1, n − 1, 2, … shifted by the row. An odd size needs the reversed rows too. */
function williamsRow(size: number, row: number): number[] {
  const zigzag = Array.from({ length: size }, (_, at) => (at % 2 === 1 ? (at + 1) / 2 : size - at / 2));
  const shifted = zigzag.map((index) => (index + row) % size);
  return row >= size ? shifted.reverse() : shifted;
}

function rarestOrder(taken: readonly Taken[], inGroup: (session: Taken) => boolean, study: Study): number {
  const size = study.mode === 'comparison' ? study.clips.length : topicsOf(study).length;
  const orders = [...Array(orderCount(size)).keys()];
  return fewest(orders, (order) => taken.filter(({ place }) => place.order === order), inGroup);
}

function fewest<Option>(
  options: readonly Option[],
  holders: (option: Option) => Taken[],
  inGroup: (session: Taken) => boolean,
): Option {
  return options
    .map((option) => ({ option, own: holders(option).filter(inGroup).length, all: holders(option).length }))
    .sort((a, b) => a.own - b.own || a.all - b.all)[0]!.option;
}
