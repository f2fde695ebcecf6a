import type { Picture } from '../media/pictures.js';
import { RgbScaler } from '../media/rgb.js';
import type { RgbPicture } from '../vision/picture.js';
import { type Glimpse, markCuts } from './cuts.js';
import { FlashScreen } from './flashes.js';
import { measuredSize, measureLook } from './look.js';
import { type Movement, MovementMeter } from './movement.js';

interface SeenPicture extends Picture, Glimpse {
  small: RgbPicture;
}

export interface AnalysedPicture extends SeenPicture {
  startsShot: boolean;
  movement: Movement;
  /** If this picture completes a second of too much flashing: when that began. */
  flashingSinceS: number | null;
}

/** Colour, light, motion, shots and flashing, all from one small copy of each picture. */
export function* analysePictures(pictures: Iterable<Picture>, fps: number): Generator<AnalysedPicture> {
  const flashes = new FlashScreen();
  let meter = new MovementMeter();
  for (const picture of markCuts(seePictures(pictures, fps))) {
    const { look, small, fromS } = picture;
    if (picture.startsShot) meter = new MovementMeter();
    const movement = meter.add(small, fromS, look.coverage);
    yield Object.assign(picture, { movement, flashingSinceS: flashes.add(look, fromS) });
  }
}

function* seePictures(pictures: Iterable<Picture>, fps: number): Generator<SeenPicture> {
  const scaler = new RgbScaler();
  let frames = 0;
  try {
    for (const { frame, frameCount } of pictures) {
      const small = scaler.scale(frame, measuredSize(frame));
      const fromS = frames / fps;
      frames += frameCount;
      yield { frame, frameCount, small, look: measureLook(small), fromS, toS: frames / fps };
    }
  } finally {
    scaler.close();
  }
}
