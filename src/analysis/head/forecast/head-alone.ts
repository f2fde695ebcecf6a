import { range } from 'd3-array';
import { doubtsIn } from '../label/gaps.js';
import { traceOf } from '../label/head-label.js';
import { labelCausally, type LabelOptions } from '../label/label-video.js';
import { fieldOfView } from '../label/lens.js';
import type { SceneVideo } from '../label/scene-video.js';
import type { Perceived } from '../model/scenes.js';
import type { PerceiveOptions } from '../prepare/perceive.js';
import { MOMENT_RATE_HZ } from '../prepare/prepared-video.js';

const ROUNDING_S = 1e-4;

/** The head's motion, without looking for people or listening. It needs no pretrained model. */
export async function perceiveHeadAlone(
  scene: SceneVideo,
  options: LabelOptions & Pick<PerceiveOptions, 'onDoubts'> = {},
): Promise<Perceived> {
  const labels = await labelCausally(scene, options);
  options.onDoubts?.(doubtsIn(labels));
  const nothing = { yawDeg: null, pitchDeg: null, people: [], speaker: null, thumbnail: null };
  const ticks = range((labels.at(-1)!.timeS + ROUNDING_S) * MOMENT_RATE_HZ);
  return {
    fovDeg: fieldOfView(scene.lens),
    moments: ticks.map((tick) => ({ timeS: tick / MOMENT_RATE_HZ, ...nothing })),
    head: traceOf(labels),
    utterances: [],
    sound: null,
  };
}
