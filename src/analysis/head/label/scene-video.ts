import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { UnusableVideo } from '../../../media/av.js';
import { shownSize } from '../../../media/picture-filters.js';
import { Source } from '../../../media/source.js';
import type { Size } from '../../../vision/picture.js';
import { type Lens, lensFromFov, lensFromIntrinsics, type LensKind, UnknownLens } from './lens.js';
import { readIntrinsics, readTimestamps, usualIntrinsics } from './pupil-scene.js';

export interface LensOptions {
  /** Across the picture as it is shown. It overrides a Pupil recording's own lens. */
  fovDeg?: number;
  lens?: LensKind;
}

/** A first-person video, with its lens and its clock. */
export interface SceneVideo {
  videoPath: string;
  /** As shown: upright, with square pixels. */
  size: Size;
  durationS: number | null;
  lens: Lens;
  lensFrom: 'fov' | 'recording' | 'usual-pupil-lens';
  /** The first frame's time on Pupil's clock. Null for a plain video. */
  pupilStartS: number | null;
  /** How many frames a Pupil recording says that it has. */
  timestampCount: number | null;
  /** Seconds since the first frame: by a recording's timestamps, else by the video's own. */
  timeOf(frameIndex: number, videoTimeS: number): number;
  /** Every file that is read. */
  paths: string[];
  warnings: string[];
}

/** As when Pupil's clock is set during a recording. Smaller steps are jitter, or a camera that stalled. */
const CLOCK_LEAP_S = { back: 1, ahead: 3600 };
const WORLD_VIDEO = /^world\.(mp4|mjpeg|mkv|avi|h264|mov)$/i;

/** `path` is a video, or a Pupil recording's folder. A recording's world video is read with the files beside it. */
export async function openSceneVideo(path: string, options: LensOptions = {}): Promise<SceneVideo> {
  const found = await stat(path).catch((cause: NodeJS.ErrnoException) => {
    throw cause.code === 'ENOENT' ? new Error(`There is no file or folder ${path}.`, { cause }) : cause;
  });
  const videoPath = found.isDirectory() ? await worldVideoIn(path) : path;
  const { size, durationS } = describe(videoPath);
  const names = WORLD_VIDEO.test(basename(videoPath)) ? await readdir(dirname(videoPath)) : [];
  const beside = (name: string): string | null =>
    names.includes(name) ? join(dirname(videoPath), name) : null;
  const [stampsPath, intrinsicsPath] = [beside('world_timestamps.npy'), beside('world.intrinsics')];
  const isRecording = found.isDirectory() || stampsPath !== null;

  const warnings: string[] = [];
  const chooseLens = async (): Promise<Pick<SceneVideo, 'lens' | 'lensFrom'>> => {
    if (options.fovDeg !== undefined) {
      if (intrinsicsPath) warnings.push(`--fov is used in place of the calibration in ${intrinsicsPath}.`);
      return { lens: lensFromFov(options.fovDeg, size, options.lens), lensFrom: 'fov' };
    }
    const recorded = intrinsicsPath ? await readIntrinsics(intrinsicsPath, size) : null;
    if (recorded) return { lens: lensFromIntrinsics(recorded), lensFrom: 'recording' };
    const usual = isRecording ? usualIntrinsics(size) : null;
    if (!usual)
      throw new UnknownLens(
        `Nothing says what lens filmed ${path}. Give its horizontal field of view, such as --fov 90.`,
      );
    warnings.push(
      `${path} has no calibration for ${size.width}×${size.height}, so Pupil's usual wide lens is assumed. For another lens, give --fov.`,
    );
    return { lens: lensFromIntrinsics(usual), lensFrom: 'usual-pupil-lens' };
  };
  const lens = await chooseLens();
  if (isRecording && !stampsPath)
    warnings.push(`${path} has no world_timestamps.npy, so the video's own times are used.`);
  if (names.some((name) => /^world_\d{3}\./.test(name))) {
    warnings.push(`The scene video of ${path} is in parts, and only ${basename(videoPath)} is read.`);
  }

  const stamps = stampsPath ? await readTimestamps(stampsPath) : [];
  const leapAt = stamps.findIndex((stampS, frame) => {
    const stepS = stampS - (stamps[frame - 1] ?? stampS);
    return stepS < -CLOCK_LEAP_S.back || stepS > CLOCK_LEAP_S.ahead;
  });
  if (leapAt >= 0)
    warnings.push(`The clock in ${stampsPath} leaps at frame ${leapAt}, so the video's own times are used.`);
  // A recording that was cut short may have a few frames more than timestamps.
  const timeOf = (frameIndex: number, videoTimeS: number): number => {
    if (stamps.length < 2 || leapAt >= 0) return videoTimeS;
    const last = stamps.length - 1;
    return frameIndex <= last
      ? stamps[frameIndex]! - stamps[0]!
      : ((stamps[last]! - stamps[0]!) * frameIndex) / last;
  };
  const paths = [videoPath, stampsPath, intrinsicsPath].filter((file) => file !== null);
  return {
    videoPath,
    size,
    durationS,
    ...lens,
    pupilStartS: stamps[0] ?? null,
    timestampCount: stampsPath ? stamps.length : null,
    timeOf,
    paths,
    warnings,
  };
}

async function worldVideoIn(folder: string): Promise<string> {
  const names = (await readdir(folder)).sort();
  const video = names.find((name) => WORLD_VIDEO.test(name));
  if (video) return join(folder, video);
  // Capture numbers the recordings of a day.
  const numbered = names.filter((name) => /^\d{3}$/.test(name));
  if (numbered.length === 1) return worldVideoIn(join(folder, numbered[0]!));
  throw new Error(
    numbered.length > 1
      ? `${folder} holds several recordings: ${numbered.join(', ')}. Name one of them.`
      : `${folder} has no world.mp4, so it is not a Pupil recording with scene video.`,
  );
}

function describe(videoPath: string): Pick<SceneVideo, 'size' | 'durationS'> {
  let source: Source | undefined;
  try {
    source = new Source(videoPath);
    for (const { frame } of source.frames(source.picture)) {
      const { width, height } = shownSize(source.picture, frame);
      return {
        size: { width: Math.round(width), height: Math.round(height) },
        durationS: source.pictureDurationS ?? source.durationS,
      };
    }
    throw new UnusableVideo('no picture: none of its frames can be decoded');
  } catch (cause) {
    throw cause instanceof UnusableVideo
      ? new UnusableVideo(`${videoPath}: ${cause.message}.`, { cause })
      : cause;
  } finally {
    source?.close();
  }
}
