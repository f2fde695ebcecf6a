import { seededRandom } from '../../math/random.js';
import { faded, HEIGHT, oval, type Spot, WIDTH } from './paint.js';
import type { Act } from './scene.js';

/** Snow, fireflies or bubbles. They are too small for a motion detector to take for animals. */
export function motes(count: number, colour: string, [windPerS, fallPerS]: Spot): Act {
  const random = seededRandom(count);
  const all = Array.from({ length: count }, () => ({
    x: random.uniform() * WIDTH,
    y: random.uniform() * HEIGHT,
    nearness: 0.4 + 0.6 * random.uniform(),
  }));
  const wrapped = (value: number, size: number): number => ((value % size) + size) % size;
  return (brush, timeS) => {
    for (const { x, y, nearness } of all) {
      const at: Spot = [
        wrapped(x + nearness * windPerS * timeS + 9 * Math.sin(timeS * 0.8 + y), WIDTH),
        wrapped(y + nearness * fallPerS * timeS, HEIGHT),
      ];
      oval(
        brush,
        at,
        2 * nearness,
        2 * nearness,
        faded(colour, nearness * (0.55 + 0.3 * Math.sin(timeS * 1.7 + x))),
      );
    }
  };
}
