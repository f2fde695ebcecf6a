import { createCanvas } from '@napi-rs/canvas';
import { bisector } from 'd3-array';
import { clamp } from '../../../math/scalar.js';
import { writeAtomically } from '../../../files/atomic.js';
import { writeVideo } from '../../../media/encode.js';
import { putRgb } from '../../../media/rgb-canvas.js';
import { levelledSound } from '../../../media/sound.js';
import { Source } from '../../../media/source.js';
import { UprightScaler } from '../../../media/upright.js';
import { sizeWithArea } from '../../../vision/picture.js';
import type { SceneVideo } from '../label/scene-video.js';
import type { Perceived } from '../model/scenes.js';
import { Viewfinder } from '../model/viewfinder.js';
import { byAxis, ROUNDING_S, sampleNow } from '../motion/trace.js';
import type { Utterance } from '../prepare/prepared-video.js';
import { drawForecast } from './draw.js';
import type { HeadForecast } from './predict.js';

const FPS = 30;
const [LEAST_AREA_PX, MOST_AREA_PX] = [640 * 360, 1280 * 720];
const WORDS_SHOWN_S = 3;

const byTime = bisector((moment: HeadForecast) => moment.timeS);
const byKnownTime = bisector((utterance: Utterance) => utterance.knownAtS);

/** The video and its sound, with each frame under the latest forecast that was made by its time. */
export async function writeForecastVideo(
  path: string,
  scene: SceneVideo,
  video: Perceived,
  moments: readonly HeadForecast[],
  onProgress?: (share: number) => void,
): Promise<void> {
  const areaPx = clamp(scene.size.width * scene.size.height, LEAST_AREA_PX, MOST_AREA_PX);
  const size = sizeWithArea(scene.size, areaPx, 2);
  const canvas = createCanvas(size.width, size.height);
  const view = new Viewfinder(video.fovDeg);

  function paint(rgb: Uint8Array, timeS: number): void {
    putRgb(canvas, rgb);
    const moment = moments[byTime.right(moments, timeS + ROUNDING_S) - 1];
    if (!moment) return;
    const now = sampleNow(video.head, timeS);
    const turned = byAxis((axis) =>
      now !== null && moment.head ? video.head[axis][now]! - moment.head[axis] : 0,
    );
    const said = video.utterances[byKnownTime.right(video.utterances, timeS) - 1];
    const words = said && timeS - said.knownAtS < WORDS_SHOWN_S ? `${said.speaker}: ${said.text}` : '';
    drawForecast(canvas.getContext('2d'), { ...size, view, moment, turned, words });
  }

  function* frames(): Generator<Uint8Array> {
    const source = new Source(scene.videoPath);
    const scaler = new UprightScaler(source.picture, size, 'rgb');
    let [read, written] = [0, 0];
    try {
      for (const { frame, timeS: videoTimeS, durationS } of source.frames(source.picture)) {
        const timeS = scene.timeOf(read++, videoTimeS);
        const until = Math.round((timeS + durationS) * FPS);
        if (written >= until) continue;
        // Where the camera stalled, the last picture stays.
        for (; written < Math.floor(timeS * FPS); written++) yield canvas.data();
        paint(scaler.scale(frame), timeS);
        for (; written < until; written++) yield canvas.data();
        onProgress?.(timeS / (video.head.timesS.at(-1)! || 1));
      }
    } finally {
      scaler.close();
      source.close();
    }
  }

  const sound = await levelledSound(scene.videoPath);
  await writeAtomically(path, (draft) => writeVideo(draft, { ...size, fps: FPS, frames: frames(), sound }));
}
