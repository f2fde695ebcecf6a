import { resolve } from 'node:path';
import { bisectRight } from 'd3-array';
import { actualTurn, type Forecaster, type HeadTrace, HORIZONS_S, ROUNDING_S } from '../motion/trace.js';
import { listPreparedVideos, type SetEntry } from '../prepare/prepared-set.js';
import type { PreparedVideo, Segment } from '../prepare/prepared-video.js';
import { type FrozenEncoders, type Scene, scenesOf } from './scenes.js';

/** A video after the frozen encoders, without its pictures and sound. */
export interface EncodedVideo {
  scenes: Scene[];
  head: HeadTrace;
  /** The scenes whose next second is known, and lies in segments where the wearer stays in place. */
  usable: number[];
}

/** A set that is named twice counts once. */
export async function listSets(folders: readonly string[]): Promise<SetEntry[]> {
  const distinct = new Map(folders.map((folder) => [resolve(folder), folder]));
  return (await Promise.all([...distinct.values()].map((folder) => listPreparedVideos(folder)))).flat();
}

export async function encodeVideo(
  video: PreparedVideo,
  encoders: FrozenEncoders,
  forecastMotion: Forecaster,
): Promise<EncodedVideo> {
  const scenes: Scene[] = [];
  for await (const scene of scenesOf(video, encoders, forecastMotion)) scenes.push(scene);
  const isKept = inSegments(video.segments);
  const usable = [...scenes.keys()].filter((index) => {
    const { timeS, motion } = scenes[index]!;
    return motion && isKept(timeS) && isKept(timeS + HORIZONS_S.at(-1)!) && actualTurn(video.head, timeS);
  });
  return { scenes, head: video.head, usable };
}

/** The head's trace, unknown outside the segments. */
export function traceInPlace({ head, segments }: PreparedVideo): HeadTrace {
  const isKept = inSegments(segments);
  return { ...head, yawDeg: head.yawDeg.map((angleDeg, at) => (isKept(head.timesS[at]!) ? angleDeg : NaN)) };
}

function inSegments(segments: readonly Segment[]): (timeS: number) => boolean {
  const startsS = segments.map(({ startS }) => startS);
  return (timeS) =>
    timeS <= (segments[bisectRight(startsS, timeS + ROUNDING_S) - 1]?.endS ?? -1) + ROUNDING_S;
}
