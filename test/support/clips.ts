import { join } from 'node:path';
import { writeVideo } from '../../src/media/encode.js';

const FPS = 30;
const COLOURS = [
  [200, 110, 40],
  [30, 80, 170],
  [170, 190, 200],
  [60, 130, 70],
];

/** Where the square is, in 0..1 of the picture. It stays within 0.15 of `SQUARE_HOME`. */
export const SQUARE_HOME = { x: 0.3, y: 0.35 };
export function squareAt(timeS) {
  return { x: SQUARE_HOME.x + 0.05 * Math.cos(4 * timeS), y: SQUARE_HOME.y + 0.08 * Math.sin(4 * timeS) };
}

/** A chequered square that circles on a plain ground, with a steady tone. */
export async function writeClip(
  path,
  { colour = COLOURS[0], seconds = 3, width = 160, height = 90, sound = undefined } = {},
) {
  const side = Math.round(0.3 * height);
  function* frames() {
    const rgba = new Uint8Array(4 * width * height);
    for (let frame = 0; frame < Math.round(seconds * FPS); frame++) {
      new Uint32Array(rgba.buffer).fill(new Uint32Array(Uint8Array.of(...colour, 255).buffer)[0]);
      const { x, y } = squareAt(frame / FPS);
      const [left, top] = [Math.round(x * width - side / 2), Math.round(y * height - side / 2)];
      for (let row = 0; row < side; row++) {
        for (let column = 0; column < side; column++) {
          const at = 4 * ((top + row) * width + left + column);
          rgba.fill(
            (Math.floor((3 * row) / side) + Math.floor((3 * column) / side)) % 2 ? 250 : 10,
            at,
            at + 3,
          );
        }
      }
      yield rgba;
    }
  }
  const tone = Float32Array.from(
    { length: seconds * 48_000 },
    (_, sample) => 0.2 * Math.sin(sample * (0.02 + colour[0] / 9000)),
  );
  await writeVideo(path, { width, height, fps: FPS, frames: frames(), sound: sound ?? tone });
}

/** Writes `<folder>/<topic>/<n>.mp4`, each topic in its own colour, and returns the folder. */
export async function writeClips(folder, { topics = ['tiger', 'dolphin'], each = 2, ...options } = {}) {
  for (const [index, topic] of topics.entries()) {
    for (let number = 1; number <= each; number++) {
      const colour = COLOURS[index % COLOURS.length].map((value) => value + 8 * number + index);
      await writeClip(join(folder, topic, `${number}.mp4`), { colour, ...options });
    }
  }
  return folder;
}
