import { existsSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { UnusableVideo } from '../../../media/av.js';
import { type Doubt, doubtsIn } from '../label/gaps.js';
import { type HeadLabel, traceOf } from '../label/head-label.js';
import { fieldOfView } from '../label/lens.js';
import { type LensOptions, openSceneVideo, type SceneVideo } from '../label/scene-video.js';
import { truthPathOf } from '../render/truth.js';
import { perceive } from './perception.js';
import type { Missing, Moment, PreparedVideo, Utterance } from './prepared-video.js';
import { readSceneSound } from './scene-sound.js';
import { segmentsInPlace } from './segments.js';
import { pretrainedSenses, type SenseOptions, type Senses } from './senses.js';
import { plainWearer } from './wearer-table.js';

export interface PerceiveOptions extends LensOptions, Omit<SenseOptions, 'onProgress'> {
  /** By default, the name of the folder that holds the video or the recording. */
  wearer?: string;
  /** Models that are open already, which the caller closes. */
  senses?: Senses;
  /** `share` is 0..1. */
  onProgress?: (share: number) => void;
  /** Hears of the times at which the angles are in doubt, once the video has been read. */
  onDoubts?: (doubts: Doubt[]) => void;
  onDownload?: SenseOptions['onProgress'];
}

/** A video is held in memory, at about 0.7 GB an hour. */
const LONGEST_S = 2 * 3600;
/** Of the frames. With fewer labelled, the video is said to lack texture. */
const LEAST_LABELLED_SHARE = 0.5;

/** A recording goes by its folder, since every one has a world.mp4. */
export function placeOf({ videoPath, pupilStartS }: SceneVideo): string {
  return resolve(pupilStartS === null ? videoPath : dirname(videoPath));
}

export function folderWearer(scene: SceneVideo): string {
  return plainWearer(basename(dirname(placeOf(scene))));
}

/** Everything perceived of a video, or of a Pupil recording's folder. */
export async function perceiveVideo(
  video: string | SceneVideo,
  options: PerceiveOptions,
): Promise<PreparedVideo> {
  const scene = typeof video === 'string' ? await openSceneVideo(video, options) : video;
  const refuseLong = (durationS: number): void => {
    if (durationS > LONGEST_S)
      throw new UnusableVideo(
        `${scene.videoPath} is over ${LONGEST_S / 3600} hours long. Cut it into parts.`,
      );
  };
  refuseLong(scene.durationS ?? 0);
  const sound = await readSceneSound(scene, LONGEST_S);
  const senses = options.senses ?? pretrainedSenses({ ...options, onProgress: options.onDownload });
  const [labels, moments, utterances]: [HeadLabel[], Moment[], Utterance[]] = [[], [], []];
  try {
    for await (const percept of perceive(scene, sound, senses)) {
      options.signal?.throwIfAborted();
      if ('utterance' in percept) utterances.push(percept.utterance);
      else if ('label' in percept) labels.push(percept.label);
      else {
        moments.push(percept.moment);
        refuseLong(percept.moment.timeS);
        if (scene.durationS) options.onProgress?.(Math.min(1, percept.moment.timeS / scene.durationS));
      }
    }
  } finally {
    if (!options.senses) await senses.close();
  }

  options.onDoubts?.(doubtsIn(labels));
  const durationS = (labels.at(-1)!.timeS * labels.length) / Math.max(1, labels.length - 1);
  const people = moments.flatMap((moment) => moment.people);
  const lacks: Record<Missing, boolean> = {
    sound: !sound,
    speech: sound !== null && utterances.length === 0,
    people: people.length === 0,
    faces: !people.some(({ face }) => face),
    texture: labels.filter(({ missing }) => !missing).length < LEAST_LABELLED_SHARE * labels.length,
  };
  return {
    name: basename(placeOf(scene)),
    wearer: options.wearer ?? folderWearer(scene),
    rendered: existsSync(truthPathOf(scene.videoPath)),
    durationS,
    fovDeg: fieldOfView(scene.lens),
    segments: segmentsInPlace(labels, durationS),
    missing: (Object.keys(lacks) as Missing[]).filter((kind) => lacks[kind]),
    ...{ moments, head: traceOf(labels), utterances, sound },
  };
}
