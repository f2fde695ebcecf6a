import { type Canvas, createCanvas } from '@napi-rs/canvas';
import { seededRandom } from '../../math/random.js';
import { DOLPHIN_SCENES } from './dolphin-scenes.js';
import { EAGLE_SCENES } from './eagle-scenes.js';
import { HEIGHT, WIDTH } from './paint.js';
import { POLAR_BEAR_SCENES } from './polar-bear-scenes.js';
import type { Scene } from './scene.js';
import { TIGER_SCENES } from './tiger-scenes.js';

export const SCENES: Record<string, Scene[]> = {
  tiger: TIGER_SCENES,
  dolphin: DOLPHIN_SCENES,
  'polar bear': POLAR_BEAR_SCENES,
  eagle: EAGLE_SCENES,
};

/** Gives a function that draws the scene at any time, always on the same canvas. */
export function stage(scene: Scene): (timeS: number) => Canvas {
  const random = seededRandom(scene.name.length);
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
