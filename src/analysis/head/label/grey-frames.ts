import { Source } from '../../../media/source.js';
import { UprightScaler } from '../../../media/upright.js';
import { sizeWithArea } from '../../../vision/picture.js';
import { type GreyPicture, WORKING_AREA_PX } from './head-labeller.js';
import type { SceneVideo } from './scene-video.js';

export interface GreyFrame {
  timeS: number;
  picture: GreyPicture;
}

/** Every frame once, at its own time, upright and no larger than labelling needs. */
export function* greyFrames(scene: SceneVideo): Generator<GreyFrame> {
  const { size } = scene;
  const { width, height } = sizeWithArea(size, Math.min(WORKING_AREA_PX, size.width * size.height), 1);
  const source = new Source(scene.videoPath);
  const scaler = new UprightScaler(source.picture, { width, height }, 'grey');
  try {
    let index = 0;
    for (const { frame, timeS } of source.frames(source.picture)) {
      yield { timeS: scene.timeOf(index++, timeS), picture: { width, height, grey: scaler.scale(frame) } };
    }
  } finally {
    scaler.close();
    source.close();
  }
}
