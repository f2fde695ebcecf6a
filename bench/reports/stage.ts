// The demo clips, and two cuts of the same three scenes: one as drawn, and one reordered and darker.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { locateHome } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { writeVideo } from '../../src/media/encode.js';
import { RgbScaler } from '../../src/media/rgb.js';
import { Source } from '../../src/media/source.js';
import { prepareDemo } from '../../src/station/demo-library.js';

const SCENES = ['tiger/golden chase', 'dolphin/over the reef', 'eagle/above the peaks'];
const SIZE = { width: 480, height: 270 };
const SCENE_FRAMES = 300;
const FPS = 30;

export async function prepareStage(folder) {
  const home = locateHome(folder);
  const demo = await prepareDemo({ home });
  const cuts = [];
  for (const [name, scenes, gain] of [
    ['Bright cut', SCENES, 1],
    ['Dark cut', SCENES.toReversed(), 0.5],
  ]) {
    const path = join(home.root, 'cuts', `${name}.mp4`);
    if (!existsSync(path))
      await writeVideo(path, { ...SIZE, fps: FPS, frames: framesOf(home, scenes, gain) });
    cuts.push((await ingest([path], { home, detector: 'motion' })).clips[0]);
  }
  return { home, demo, cuts };
}

function* framesOf(home, scenes, gain) {
  const scaler = new RgbScaler();
  const rgba = new Uint8Array(4 * SIZE.width * SIZE.height).fill(255);
  for (const scene of scenes) {
    const source = new Source(join(home.demo, `${scene}.mp4`));
    let count = 0;
    for (const { frame } of source.frames(source.picture)) {
      if (count++ === SCENE_FRAMES) break;
      const { rgb } = scaler.scale(frame, SIZE);
      for (let at = 0; at < rgb.length; at++) rgba[at + ((at / 3) | 0)] = gain * rgb[at];
      yield rgba;
    }
    source.close();
  }
  scaler.close();
}
