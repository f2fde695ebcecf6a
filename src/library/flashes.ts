// WCAG 2.3.1, general and red flash thresholds: more than three flashes within a second, together covering
// a quarter of any 10° of the view. WCAG takes 10° to be a third of the screen's width and height.
import { type Look, PATCH_COLUMNS, PATCH_ROWS, PATCHES } from './look.js';

/** A flash is a pair of opposing changes. */
const MOST_CHANGES_PER_S = 6;
const FIELD = { columns: Math.round(PATCH_COLUMNS / 3), rows: PATCH_ROWS / 3 };
const MOST_PATCHES = (FIELD.columns * FIELD.rows) / 4;
/** In relative luminance. */
const GENERAL = { leastChange: 0.1, darkerBelow: 0.8 };
/** In R − G − B, where red is saturated; WCAG 2.0 writes the threshold as 20 in 320. */
const RED = { leastChange: 20 / 320, darkerBelow: Infinity };
const SATURATED_RED_SHARE = 0.8;
/** Changes this close together are one change, seen over two frames. */
const TOGETHER_S = 0.04;

/** Screens the pictures of one video, in order. */
export class FlashScreen {
  private readonly general = new Swings(GENERAL);
  private readonly red = new Swings(RED);
  private readonly redness = new Float32Array(PATCHES);

  /** If this picture completes a second that fails, gives the time at which the flashing began. */
  add({ patches, patchLuminances }: Look, timeS: number): number | null {
    const redSinceS = this.red.add(this.rednessOf(patches), timeS);
    return this.general.add(patchLuminances, timeS) ?? redSinceS;
  }

  private rednessOf(patches: Float32Array): Float32Array {
    const { redness } = this;
    for (let patch = 0; patch < PATCHES; patch++) {
      const red = patches[3 * patch]!;
      const rest = patches[3 * patch + 1]! + patches[3 * patch + 2]!;
      redness[patch] = red >= SATURATED_RED_SHARE * (red + rest) ? red - rest : 0;
    }
    return redness;
  }
}

/** Follows one quantity in every patch from peak to trough. */
class Swings {
  private readonly lowest = new Float32Array(PATCHES).fill(Infinity);
  private readonly highest = new Float32Array(PATCHES).fill(-Infinity);
  private readonly direction = new Int8Array(PATCHES);
  private readonly changedS = new Float64Array(PATCHES).fill(-Infinity);
  /** When in the last second each patch changed as part of a large enough area. */
  private readonly countedS = Array.from({ length: PATCHES }, (): number[] => []);

  constructor(private readonly rule: typeof GENERAL) {}

  add(values: Float32Array, timeS: number): number | null {
    const rising: number[] = [];
    const falling: number[] = [];
    this.follow(values, timeS, rising, falling);
    const fallingSinceS = this.judge(falling, timeS);
    return this.judge(rising, timeS) ?? fallingSinceS;
  }

  /** Lists the patches that have just changed. */
  private follow(values: Float32Array, timeS: number, rising: number[], falling: number[]): void {
    const { lowest, highest, direction, changedS } = this;
    const { leastChange, darkerBelow } = this.rule;
    for (let patch = 0; patch < PATCHES; patch++) {
      const value = values[patch]!;
      const low = (lowest[patch] = Math.min(lowest[patch]!, value));
      const high = (highest[patch] = Math.max(highest[patch]!, value));
      const rose = value - low >= leastChange && direction[patch]! <= 0 && low < darkerBelow;
      const fell = high - value >= leastChange && direction[patch]! >= 0 && value < darkerBelow;
      if (rose || fell) {
        direction[patch] = rose ? 1 : -1;
        lowest[patch] = highest[patch] = value;
        changedS[patch] = timeS;
      }
      if (timeS - changedS[patch]! < TOGETHER_S) (direction[patch]! > 0 ? rising : falling).push(patch);
    }
  }

  private judge(changing: number[], timeS: number): number | null {
    const flashing = inLargeAreas(changing).filter((patch) => {
      const times = this.countedS[patch]!;
      if (times.at(-1) !== this.changedS[patch]) times.push(this.changedS[patch]!);
      while (timeS - times[0]! >= 1 - 1e-6) times.shift();
      return times.length > MOST_CHANGES_PER_S;
    });
    if (flashing.length <= MOST_PATCHES) return null;
    // An area that flashes does so in step. Patches that wings or leaves happen to cross do not.
    const began = (patch: number): number => this.countedS[patch]!.at(-MOST_CHANGES_PER_S - 1)!;
    const inStepFrom = (fromS: number): number[] =>
      flashing.filter((patch) => began(patch) >= fromS && began(patch) - fromS < TOGETHER_S);
    return (
      [...new Set(flashing.map(began))].find((fromS) => inLargeAreas(inStepFrom(fromS)).length > 0) ?? null
    );
  }
}

/** For each patch, the 10° fields that hold it. A field is numbered as its top left patch. */
const FIELDS_OF = Array.from({ length: PATCHES }, (_, patch) => {
  const [row, column] = [Math.floor(patch / PATCH_COLUMNS), patch % PATCH_COLUMNS];
  const fields: number[] = [];
  for (let top = Math.max(0, row - FIELD.rows + 1); top <= row; top++) {
    for (let left = Math.max(0, column - FIELD.columns + 1); left <= column; left++) {
      fields.push(top * PATCH_COLUMNS + left);
    }
  }
  return fields;
});

/** Those of `patches` that lie in some field of which they cover more than a quarter. */
function inLargeAreas(patches: number[]): number[] {
  if (patches.length <= MOST_PATCHES) return [];
  const counts = new Uint8Array(PATCHES);
  patches.forEach((patch) => FIELDS_OF[patch]!.forEach((field) => counts[field]!++));
  return patches.filter((patch) => FIELDS_OF[patch]!.some((field) => counts[field]! > MOST_PATCHES));
}
