import { UnusableVideo } from '../../media/av.js';
import { normalPictures } from '../../media/pictures.js';
import { RgbScaler } from '../../media/rgb.js';
import { Source } from '../../media/source.js';
import type { RgbPicture } from '../../vision/picture.js';

const FPS = 30;
const MAX_HEIGHT_PX = 720;
/** A seek may land late, and a container may claim a little more than its frames fill. */
const RUN_UP_S = 0.2;

/** Infinity if the file does not say. */
export function videoDurationS(path: string): number {
  return withSource(path, (source) => source.pictureDurationS ?? source.durationS ?? Infinity);
}

/** What any video shows at a time: upright, with square pixels. Null past its end. */
export function frameAt(path: string, timeS: number): RgbPicture | null {
  const fromS = Math.max(0, timeS - RUN_UP_S);
  const span = { fromS, durationS: timeS - fromS + 1 / FPS };
  const scaler = new RgbScaler();
  try {
    return withSource(path, (source) => {
      let picture = null;
      for (const { frame } of normalPictures(source, { fps: FPS, maxHeight: MAX_HEIGHT_PX, span })) {
        picture = scaler.scale(frame, frame);
        frame.free();
      }
      return picture;
    });
  } finally {
    scaler.close();
  }
}

function withSource<Result>(path: string, use: (source: Source) => Result): Result {
  let source;
  try {
    return use((source = new Source(path)));
  } catch (cause) {
    throw cause instanceof UnusableVideo ? new Error(`${path}: ${cause.message}.`, { cause }) : cause;
  } finally {
    source?.close();
  }
}
