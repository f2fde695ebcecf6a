import { setImmediate } from 'node:timers/promises';
import { rollup } from 'd3-array';
import { type Doubt, doubtsIn, type Gap, gapsIn } from './gaps.js';
import { type GreyFrame, greyFrames } from './grey-frames.js';
import { type HeadLabel, unknownLabel } from './head-label.js';
import { HeadLabeller } from './head-labeller.js';
import type { Optics, OpticsBelief } from './optics.js';
import { type LensOptions, openSceneVideo, type SceneVideo } from './scene-video.js';

export interface VideoLabels {
  /** One for each frame. */
  labels: HeadLabel[];
  gaps: Gap[];
  doubts: Doubt[];
  optics: Optics | null;
}

export interface LabelOptions extends LensOptions {
  /** `share` is 0..1. */
  onProgress?: (share: number) => void;
  signal?: AbortSignal;
}

const FRAMES_BETWEEN_PAUSES = 15;
const SHORTEST_STRETCH_FRAMES = 8;
const LENS_LEARNING_S = 15;
/** The share by which the bend moves the picture's sides. */
const LEAST_DISTORTION_WORTH_A_PASS = 0.1;
/** The squared tangent of half the field of view, here of 80°. */
const LEAST_SPREAD_WORTH_HOLDING = 0.7;
/** About 110 MB. */
const MOST_HELD_FRAMES = 480;

/** A label for each frame. Unlike those of `labelVideo`, none depends on a later frame. */
export async function labelCausally(scene: SceneVideo, options: LabelOptions = {}): Promise<HeadLabel[]> {
  const [labeller, labels] = [new HeadLabeller(scene.lens), [] as HeadLabel[]];
  for (const { timeS, picture } of greyFrames(scene)) {
    if (labels.push(labeller.push(timeS, picture)) % FRAMES_BETWEEN_PAUSES === 0)
      await pause(timeS, scene, options);
  }
  return labels;
}

/** The camera's yaw and pitch in every frame of a video, or of a Pupil recording's folder. */
export async function labelVideo(
  video: string | SceneVideo,
  options: LabelOptions = {},
): Promise<VideoLabels> {
  const scene = typeof video === 'string' ? await openSceneVideo(video, options) : video;
  const { labels, optics } = await labelLearningLens(scene, options);
  const kept = withoutScraps(labels);
  return { labels: kept, gaps: gapsIn(kept), doubts: doubtsIn(kept), optics: optics?.mean ?? null };
}

/** A stretch that is lost again at once was most likely chance, as is a first frame that nothing is measured from. */
function withoutScraps(labels: HeadLabel[]): HeadLabel[] {
  const counts = rollup(
    labels.filter(({ missing }) => missing === null),
    (frames) => frames.length,
    ({ stretch }) => stretch,
  );
  const lastStretch = labels.at(-1)?.missing === null ? labels.at(-1)!.stretch : null;
  return labels.map((label) => {
    const isScrap =
      label.missing === null &&
      label.stretch !== lastStretch &&
      counts.get(label.stretch)! < SHORTEST_STRETCH_FRAMES;
    return isScrap ? unknownLabel(label.timeS, label.stretch, 'texture') : label;
  });
}

/** If the opening shows that the lens bends, it is labelled again with that knowledge, which its first labels lacked. */
async function labelLearningLens(
  scene: SceneVideo,
  options: LabelOptions,
): Promise<{ labels: HeadLabel[]; optics?: OpticsBelief }> {
  let [labeller, labels] = [new HeadLabeller(scene.lens), [] as HeadLabel[]];
  const push = async ({ timeS, picture }: GreyFrame): Promise<void> => {
    if (labels.push(labeller.push(timeS, picture)) % FRAMES_BETWEEN_PAUSES === 0)
      await pause(timeS, scene, options);
  };
  const [sideX, , sideZ] = scene.lens.ray(1, 0.5);
  const sideSpread = scene.lens.isCalibrated ? 0 : (sideX / sideZ) ** 2;
  /** Held so as not to be decoded twice, unless the lens is unlikely to bend or they are too many. */
  let opening: GreyFrame[] | null = sideSpread > LEAST_SPREAD_WORTH_HOLDING ? [] : null;
  let [isLearning, openingCount] = [true, 0];
  const endLearning = async (): Promise<void> => {
    const frames = opening ?? greyFrames(scene);
    [isLearning, opening] = [false, null];
    if ((labeller.optics?.mean.bend ?? 0) * sideSpread <= LEAST_DISTORTION_WORTH_A_PASS) return;
    [labeller, labels] = [new HeadLabeller(scene.lens, labeller.optics), []];
    for (const frame of frames) {
      await push(frame);
      if (labels.length === openingCount) break;
    }
  };
  for (const frame of greyFrames(scene)) {
    await push(frame);
    if (!isLearning) continue;
    if (++openingCount > MOST_HELD_FRAMES) opening = null;
    opening?.push(frame);
    if (frame.timeS > LENS_LEARNING_S) await endLearning();
  }
  if (isLearning) await endLearning();
  return { labels, optics: labeller.optics };
}

/** Lets the caller's program run, hear of the progress and stop. */
async function pause(timeS: number, { durationS }: SceneVideo, options: LabelOptions): Promise<void> {
  if (durationS) options.onProgress?.(Math.min(1, timeS / durationS));
  await setImmediate();
  options.signal?.throwIfAborted();
}
