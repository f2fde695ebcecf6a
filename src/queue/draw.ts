/** One entry point of one option. */
export interface Place {
  option: number;
  entry: number;
}

/** Options, each with a weight that its entry points share evenly. */
export interface Lots {
  count: number;
  totalWeight: number;
  weight(option: number): number;
  entryCount(option: number): number;
  isAllowed(place: Place): boolean;
}

/**
 * `dice` are two even draws from [0, 1). A place that is not allowed passes its turn to the next in the list.
 * Checking is dear, and this way a chance can be exact although only a few places are ever checked.
 * Null if none is allowed.
 */
export function drawPlace(lots: Lots, dice: readonly [number, number]): Place | null {
  let option = 0;
  let left = dice[0] * lots.totalWeight;
  for (let index = 0; index < lots.count && left >= 0; index++) {
    if (lots.weight(index) > 0) option = index;
    left -= lots.weight(index);
  }
  const first = { option, entry: Math.floor(dice[1] * lots.entryCount(option)) };
  let place = first;
  while (!lots.isAllowed(place)) {
    place = neighbour(lots, place, 1);
    if (place.option === first.option && place.entry === first.entry) return null;
  }
  return place;
}

/** The chance that `drawPlace` gives this place. */
export function chanceOfPlace(lots: Lots, place: Place): number {
  if (!lots.isAllowed(place)) return 0;
  let weight = 0;
  do {
    weight += lots.weight(place.option) / lots.entryCount(place.option);
    place = neighbour(lots, place, -1);
  } while (!lots.isAllowed(place));
  return weight / lots.totalWeight;
}

function neighbour(lots: Lots, { option, entry }: Place, step: 1 | -1): Place {
  if (entry + step >= 0 && entry + step < lots.entryCount(option)) return { option, entry: entry + step };
  const other = (option + step + lots.count) % lots.count;
  return { option: other, entry: step === 1 ? 0 : lots.entryCount(other) - 1 };
}
