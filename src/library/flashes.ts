// WCAG 2.3.1, general and red flash thresholds: more than three flashes within a second, together covering
// a quarter of any 10° of the view. WCAG takes 10° to be a third of the screen's width and height.
import { type Look, PATCH_COLUMNS, PATCH_ROWS, PATCHES, patchLuminance } from './look.js';

/** A flash is a pair of opposing changes. */
const MOST_CHANGES_PER_S = 6;
const FIELD = { columns: Math.round(PATCH_COLUMNS / 3), rows: PATCH_ROWS / 3 };
const MOST_PATCHES = (FIELD.columns * FIELD.rows) / 4;
const GENERAL = { leastChange: 0.1, darkerBelow: 0.8 };
const RED = { leastChange: 20, scale: 320, saturatedShare: 0.8 };
/** Changes this close together are one change, seen over two frames. */
const TOGETHER_S = 0.04;

/** Screens the pictures of one video, in order. */
export class FlashScreen {
  private readonly general = new Swings(
    GENERAL.leastChange,
    (from, to) => Math.min(from, to) < GENERAL.darkerBelow,
  );
  private readonly red = new Swings(RED.leastChange, () => true);

  /** If this picture completes a second that fails, gives the time at which the flashing began. */
  add({ patches }: Look, timeS: number): number | null {
    const general = this.general.add(timeS, (patch) => patchLuminance(patches, patch));
    const red = this.red.add(timeS, (patch) => {
      const [red, rest] = [patches[3 * patch]!, patches[3 * patch + 1]! + patches[3 * patch + 2]!];
      return red >= RED.saturatedShare * (red + rest) ? (red - rest) * RED.scale : 0;
    });
    return general ?? red;
  }
}

/** Follows one quantity in every patch from peak to trough. */
class Swings {
  private readonly lowest = new Float32Array(PATCHES).fill(Infinity);
  private readonly highest = new Float32Array(PATCHES).fill(-Infinity);
  private readonly direction = new Int8Array(PATCHES);
  private readonly changedS = new Float64Array(PATCHES).fill(-Infinity);
  /** When each patch last changed as part of a large enough area. */
  private readonly countedS = Array.from({ length: PATCHES }, (): number[] => []);

  constructor(
    private readonly leastChange: number,
    private readonly counts: (from: number, to: number) => boolean,
  ) {}

  add(timeS: number, valueOf: (patch: number) => number): number | null {
    let anyChanged = false;
    for (let patch = 0; patch < PATCHES; patch++) {
      const value = valueOf(patch);
      const lowest = (this.lowest[patch] = Math.min(this.lowest[patch]!, value));
      const highest = (this.highest[patch] = Math.max(this.highest[patch]!, value));
      const rose =
        this.direction[patch]! <= 0 && value - lowest >= this.leastChange && this.counts(lowest, value);
      const fell =
        this.direction[patch]! >= 0 && highest - value >= this.leastChange && this.counts(highest, value);
      if (!rose && !fell) continue;
      this.direction[patch] = rose ? 1 : -1;
      this.lowest[patch] = this.highest[patch] = value;
      this.changedS[patch] = timeS;
      anyChanged = true;
    }
    return anyChanged ? (this.judge(timeS, 1) ?? this.judge(timeS, -1)) : null;
  }

  private judge(timeS: number, direction: number): number | null {
    const changing: number[] = [];
    for (let patch = 0; patch < PATCHES; patch++) {
      if (this.direction[patch] === direction && timeS - this.changedS[patch]! < TOGETHER_S)
        changing.push(patch);
    }
    const flashing = inLargeAreas(changing).filter((patch) => {
      const times = this.countedS[patch]!;
      if (times.at(-1) !== this.changedS[patch]) times.push(this.changedS[patch]!);
      while (timeS - times[0]! >= 1 - 1e-6) times.shift();
      return times.length > MOST_CHANGES_PER_S;
    });
    // An area that flashes does so in step. Patches that wings or leaves happen to cross do not.
    const began = (patch: number): number => this.countedS[patch]!.at(-MOST_CHANGES_PER_S - 1)!;
    const inStepFrom = (fromS: number): number[] =>
      flashing.filter((patch) => began(patch) >= fromS && began(patch) - fromS < TOGETHER_S);
    return (
      [...new Set(flashing.map(began))].find((fromS) => inLargeAreas(inStepFrom(fromS)).length > 0) ?? null
    );
  }
}

/** Those of `patches` that lie in some 10° field of which they cover more than a quarter. */
function inLargeAreas(patches: number[]): number[] {
  if (patches.length <= MOST_PATCHES) return [];
  const fields = new Uint8Array(PATCHES);
  const someField = (patch: number, test: (field: number) => boolean): boolean => {
    const [row, column] = [Math.floor(patch / PATCH_COLUMNS), patch % PATCH_COLUMNS];
    for (let top = Math.max(0, row - FIELD.rows + 1); top <= row; top++) {
      for (let left = Math.max(0, column - FIELD.columns + 1); left <= column; left++) {
        if (test(top * PATCH_COLUMNS + left)) return true;
      }
    }
    return false;
  };
  for (const patch of patches) someField(patch, (field) => (fields[field]!++, false));
  return patches.filter((patch) => someField(patch, (field) => fields[field]! > MOST_PATCHES));
}
