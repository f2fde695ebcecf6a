// One pass over a video: decode, normalise, measure, follow objects and encode.
import { statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { setImmediate } from 'node:timers/promises';
import { BlockPacker } from '../fvid/block.js';
import type { Credit } from '../fvid/footage.js';
import type { Origin, Recipe, StoredShot } from '../fvid/header.js';
import { UnusableVideo } from '../media/av.js';
import { FOOTAGE_CRF } from '../media/encoders.js';
import { readMp4Layout } from '../media/mp4-layout.js';
import { MP4_MIME_TYPE, Mp4Writer } from '../media/mp4-writer.js';
import { normalPictures, type Span } from '../media/pictures.js';
import { RgbScaler } from '../media/rgb.js';
import { levelledSound } from '../media/sound.js';
import { Source } from '../media/source.js';
import type { ObjectFinder } from '../vision/finder.js';
import type { Size } from '../vision/picture.js';
import { analysePictures } from './analyse.js';
import { packFvid } from './fvid-file.js';
import { isLongEnough, LONGEST_VIDEO_S, SHORTEST_CLIP_S } from './recipe.js';
import { ShotBuilder } from './shot-builder.js';
import { hashFile, publish } from './store.js';

export interface Conversion {
  path: string;
  origin: Origin;
  recipe: Recipe;
  credit: Credit | null;
  /** For a lead-in. */
  span?: Span;
}

interface Measured extends Size {
  frames: BlockPacker;
  shots: StoredShot[];
  keyframes: number[];
  /** How long the file says that its picture is; 0 if it does not. */
  claimedS: number;
}

/** Publishes a video's .fvid and MP4 in `folder`, and says if a part is missing. `onProgress` may throw, to give up. */
export async function convert(
  conversion: Conversion,
  folder: string,
  finder: ObjectFinder,
  onProgress: (share: number) => void,
): Promise<{ hash: string; problem: string | null }> {
  let problem: string | null = null;
  const hash = await publish(folder, async (paths) => {
    const { origin, recipe, credit } = conversion;
    const { frames, shots, keyframes, claimedS, ...size } = await measureAndEncode(
      conversion,
      paths.mp4,
      finder,
      onProgress,
    );
    const readS = frames.frameCount / recipe.fps;
    if (!conversion.span && readS < 0.95 * claimedS - 0.5) {
      problem = `cut short or damaged: only ${readS.toFixed(1)} s of ${claimedS.toFixed(1)} s could be read`;
    }
    const media = {
      mimeType: MP4_MIME_TYPE,
      ...size,
      byteLength: statSync(paths.mp4).size,
      sha256: await hashFile(paths.mp4),
      ...readMp4Layout(paths.mp4, keyframes),
    };
    const { hash, bytes } = packFvid({ fps: recipe.fps, origin, recipe, credit, media, shots }, frames);
    await writeFile(paths.fvid, bytes);
    return hash;
  });
  return { hash, problem };
}

async function measureAndEncode(
  { path, recipe: { fps, maxHeight }, span }: Conversion,
  mp4Path: string,
  finder: ObjectFinder,
  onProgress: (share: number) => void,
): Promise<Measured> {
  const flashing: { fromS: number; toS: number }[] = [];
  const source = new Source(path);
  const claimedS = source.pictureDurationS ?? 0;
  const measured: Measured = {
    width: 0,
    height: 0,
    frames: new BlockPacker(),
    shots: [],
    keyframes: [],
    claimedS,
  };
  const enlarger = new RgbScaler();
  let writer: Mp4Writer | undefined;
  let builder: ShotBuilder | undefined;
  let frameCount = 0;
  const endShot = async (): Promise<void> => {
    const ended = await builder?.finish(measured);
    measured.frames.add(ended?.frames ?? []);
    if (ended?.shot) measured.shots.push(ended.shot);
  };
  try {
    const durationS = span?.durationS ?? source.durationS ?? 0;
    for (const picture of analysePictures(normalPictures(source, { fps, maxHeight, span }), fps)) {
      const { frame, flashingSinceS, toS } = picture;
      if (Math.max(toS, durationS) > LONGEST_VIDEO_S) {
        throw new UnusableVideo(`too long: over ${LONGEST_VIDEO_S / 3600} hours; split it first`);
      }
      if (!writer) {
        Object.assign(measured, { width: frame.width, height: frame.height });
        const preset = span ? 'superfast' : 'veryfast';
        writer = new Mp4Writer(mp4Path, {
          ...measured,
          fps,
          sound: await levelledSound(path, span),
          preset,
          crf: FOOTAGE_CRF,
        });
      }
      if (!builder || picture.startsShot) {
        await endShot();
        builder = new ShotBuilder(frameCount, fps, picture.look.isBlack ? null : finder.followShot(fps));
      }
      if (flashingSinceS !== null) flashing.push({ fromS: flashingSinceS, toS });
      for (let repeat = 0; repeat < picture.frameCount; repeat++, frameCount++) {
        if (builder.nextIsKeyframe) measured.keyframes.push(frameCount);
        writer.write(frame, builder.nextIsKeyframe);
        await builder.add(picture, (size) => enlarger.scale(frame, size));
        onProgress(durationS > 0 ? Math.min(1, frameCount / fps / durationS) : 0);
        // Lets the process hear that its parent has gone, and lets finalisers run.
        await setImmediate();
      }
      frame.free();
    }
    await endShot();
    refuseIfUnplayable(measured, fps);
    writer?.finish();
  } finally {
    writer?.close();
    enlarger.close();
    source.close();
  }
  for (const shot of measured.shots) {
    shot.flashes = flashing.some(
      ({ fromS, toS }) => fromS < shot.toFrame / fps && toS > shot.fromFrame / fps,
    );
  }
  return measured;
}

function refuseIfUnplayable({ frames, shots }: Measured, fps: number): void {
  if (shots.some((shot) => isLongEnough(shot, fps))) return;
  if (frames.frameCount === 0) throw new UnusableVideo('no picture: none of its frames can be decoded');
  if (shots.length === 0) throw new UnusableVideo('no picture: it is black throughout');
  const longestS = shots.reduce((most, shot) => Math.max(most, shot.toFrame - shot.fromFrame), 0) / fps;
  const what = longestS < frames.frameCount / fps ? 'its longest shot' : 'it';
  throw new UnusableVideo(
    `too short: ${what} lasts ${longestS.toFixed(2)} s, and a clip needs ${SHORTEST_CLIP_S} s`,
  );
}
