import { type Canvas, createCanvas } from '@napi-rs/canvas';
import { seededRandom } from '../../math/random.js';
import { writeVideo } from '../../media/encode.js';
import type { DemoFile, SceneName } from './contents.js';
import { DOLPHIN_SCENES } from './dolphin-scenes.js';
import { EAGLE_SCENES } from './eagle-scenes.js';
import { HEIGHT, WIDTH } from './paint.js';
import { POLAR_BEAR_SCENES } from './polar-bear-scenes.js';
import { type Scene, SCENE_S } from './scene.js';
import { ambientSound } from './sound.js';
import { TIGER_SCENES } from './tiger-scenes.js';

const SCENES = { ...TIGER_SCENES, ...DOLPHIN_SCENES, ...POLAR_BEAR_SCENES, ...EAGLE_SCENES };
const FPS = 30;
const SOUND_SAMPLES_PER_S = 48_000;

/** Gives a function that draws the scene at any time, always on the same canvas. */
export function stage(name: SceneName): (timeS: number) => Canvas {
  const scene = SCENES[name];
  const random = seededRandom(name.length);
  const layer = (paint: Scene['front']): Canvas => {
    const canvas = createCanvas(WIDTH, HEIGHT);
    paint?.(canvas.getContext('2d'), random);
    return canvas;
  };
  const [back, front] = [layer(scene.back), layer(scene.front)];
  const canvas = createCanvas(WIDTH, HEIGHT);
  const brush = canvas.getContext('2d');
  return (timeS) => {
    brush.reset();
    brush.drawImage(back, 0, 0);
    for (const act of scene.act) act(brush, timeS);
    if (scene.front) brush.drawImage(front, 0, 0);
    return canvas;
  };
}

export async function film({ name, path }: DemoFile): Promise<void> {
  const draw = stage(name);
  function* frames(): Generator<Uint8Array> {
    for (let frame = 0; frame < SCENE_S * FPS; frame++) yield draw(frame / FPS).data();
  }
  const sound = ambientSound(SCENES[name].ambience, SOUND_SAMPLES_PER_S);
  await writeVideo(path, { width: WIDTH, height: HEIGHT, fps: FPS, frames: frames(), sound });
}
