import type { Moment } from '../engine/messages.js';
import type { Clip } from '../fvid/footage.js';
import type { StreamInfo } from '../gaze/sample.js';
import { STEPS_PER_S } from '../gaze/step.js';
import { isOffPicture, objectLookedAt } from '../interest/looking.js';
import type { Cut } from '../queue/cut.js';
import type { Scene } from './scenery.js';
import { lightLevel, Sums } from './sums.js';

/** After a cut the eyes are still where the last clip left them, and blinks are held back. */
const REORIENTING_STEPS = 6;
/** A shorter break, such as a blink, does not end a visit. */
const VISIT_GAP_STEPS = 4;

/** How one showing's gaze met the objects of one label. */
export interface Looks {
  label: string;
  isDrawn: boolean;
  shownSteps: number;
  /** Of those, the steps with measured gaze. */
  gazeSteps: number;
  dwellSteps: number;
  chance: number;
  visits: number;
  /** Time in view before the first look. Null if there was none. */
  firstLookS: number | null;
  lastLookStep: number;
}

/** One segment, as the eyes of one kind of stream met it. */
export class Showing {
  readonly clip: Clip;
  /** By whole seconds of the footage. `atS` is session time. */
  readonly seconds = new Map<number, { atS: number; sums: Sums }>();
  readonly looks = new Map<string, Looks>();
  /** Gaze on the picture, in columns. `tenth` is the footage's time. */
  readonly gaze = { tenth: [] as number[], x: [] as number[], y: [] as number[] };
  private steps = 0;

  constructor(
    readonly cut: Cut,
    private readonly info: StreamInfo,
  ) {
    this.clip = cut.choice.clip;
  }

  total(): Sums {
    return Sums.of([...this.seconds.values()].map(({ sums }) => sums));
  }

  /** Takes all of a moment but its pupil, which comes later. Returns the sums that it went to. */
  add({ eyes, shown, lookedAt }: Moment, scene: Scene): Sums {
    const tenth = Math.floor((shown!.frame * STEPS_PER_S) / this.cut.segment.fps + 1e-6);
    const second = Math.floor(tenth / STEPS_PER_S);
    if (!this.seconds.has(second)) this.seconds.set(second, { atS: eyes.timeS, sums: new Sums() });
    const { sums } = this.seconds.get(second)!;
    const isSettled = ++this.steps > REORIENTING_STEPS;
    const isBlinking = eyes.blinked || eyes.movement === 'blink';
    const gaze = this.info.gazeSpace === 'picture' ? eyes.gaze : null;
    sums.shownSteps++;
    sums.luminance += shown!.luminance;
    sums.lightLevel += lightLevel(shown!.luminance);
    if (isBlinking || gaze || eyes.pupil !== null) sums.trackedSteps++;
    if (isSettled && this.info.pupilUnit !== 'none' && (isBlinking || eyes.pupil !== null)) {
      sums.eyelidSteps++;
      sums.blinks += Number(eyes.blinked);
    }
    if (this.info.gazeSpace !== 'picture') return sums;

    const isAway = gaze !== null && isOffPicture(gaze);
    for (const { key, label, isDrawn, boxes, chance } of scene.targets) {
      const looks = this.looks.get(key) ?? this.startLooks(key, label, isDrawn);
      looks.shownSteps++;
      if (!gaze) continue;
      looks.gazeSteps++;
      looks.chance += chance;
      // Boxes overlap, as a logo does its shirt, so each label is asked by itself.
      const isHit = lookedAt?.label === label && !isDrawn ? true : objectLookedAt(eyes, boxes, []) !== null;
      if (isAway || !isHit || eyes.movement === 'saccade') continue;
      looks.dwellSteps++;
      looks.firstLookS ??= (looks.shownSteps - 1) / STEPS_PER_S;
      if (this.steps - looks.lastLookStep > VISIT_GAP_STEPS) looks.visits++;
      looks.lastLookStep = this.steps;
    }
    if (!gaze) return sums;
    if (!isAway) {
      this.gaze.tenth.push(tenth);
      this.gaze.x.push(gaze.x);
      this.gaze.y.push(gaze.y);
    }
    if (!isSettled) return sums;
    sums.gazeSteps++;
    if (isAway) sums.awaySteps++;
    else if (scene.chance !== null) {
      sums.objectSteps++;
      sums.onObjectSteps += Number(lookedAt !== null);
      sums.chance += scene.chance;
    }
    return sums;
  }

  private startLooks(key: string, label: string, isDrawn: boolean): Looks {
    const counts = { shownSteps: 0, gazeSteps: 0, dwellSteps: 0, chance: 0, visits: 0 };
    const looks = { label, isDrawn, ...counts, firstLookS: null, lastLookStep: -Infinity };
    this.looks.set(key, looks);
    return looks;
  }
}
