import type { FrameData } from '../fvid/footage.js';
import type { Point } from '../gaze/sample.js';
import { STEPS_PER_S } from '../gaze/step.js';
import type { Light } from '../interest/light-reflex.js';
import { gazeWeightedLight } from '../interest/light.js';
import type { Queue } from '../queue/queue.js';
import type { ComingLight } from './forecasting.js';

const COMING_STEPS = 5 * STEPS_PER_S;
/** Within a shot, light changes slowly enough to be read only this often. */
const STEPS_PER_READING = 5;

export function lightOf({ luminance, luminanceGrid }: FrameData, gaze: Point | null): Light {
  return { mean: luminance, aroundGaze: gaze ? gazeWeightedLight(luminanceGrid, gaze) : luminance };
}

/** The light of the 5 s after a stream time: what is committed, and then the likely next clip. */
export function comingLight(queue: Queue, streamS: number, gaze: Point | null): ComingLight | null {
  const { timeline, plan, catalogue } = queue;
  const next = plan && catalogue.find(plan.next.clip.id);
  const coming: ComingLight = [];
  let lastSlot = timeline.at(streamS)?.slot ?? null;
  let light: Light | null = null;
  for (let step = 0; step < COMING_STEPS; step++) {
    const atS = streamS + (step + 1) / STEPS_PER_S;
    const committed = timeline.at(atS);
    const cut = (committed?.slot ?? null) !== lastSlot;
    lastSlot = committed?.slot ?? null;
    if (!light || cut || step % STEPS_PER_READING === 0) {
      if (committed) light = lightOf(committed.slot.listing.footage.frame(committed.frame), gaze);
      else if (next) {
        const frame = plan.next.entryFrame + Math.floor((atS - timeline.endS) * next.fps);
        light = lightOf(next.footage.frame(Math.min(frame, next.shot.toFrame - 1)), gaze);
      } else return null;
    }
    coming.push({ light, cut });
  }
  return coming;
}
