import { writeVideo } from '../../src/media/encode.js';
import { seededRandom } from '../../src/math/random.js';

/** A smooth, coloured landscape that differs with its seed: a function from (x, y) in widths to RGB. */
export function scenery(seed) {
  const random = seededRandom(seed);
  const waves = Array.from({ length: 3 }, () => ({
    base: 70 + 100 * random.uniform(),
    parts: [7, 19, 47].map((k) => [k * random.normal(), k * random.normal(), 6 * random.uniform()]),
  }));
  return (x, y) =>
    waves.map(({ base, parts }) =>
      parts.reduce((sum, [a, b, c]) => sum + 20 * Math.sin(a * x + b * y + c), base),
    );
}

/** `colourAt(x, y)` takes widths from the top left. */
export function paint(colourAt, { width = 160, height = 90, channels = 3 } = {}) {
  const pixels = new Uint8ClampedArray(width * height * channels).fill(255);
  for (let at = 0; at < width * height; at++) {
    pixels.set(colourAt((at % width) / width, Math.floor(at / width) / width), at * channels);
  }
  return { width, height, rgb: new Uint8Array(pixels.buffer) };
}

export const withDisc =
  (background, centreX, centreY = 0.28) =>
  (x, y) =>
    Math.hypot(x - centreX, y - centreY) < 0.07 ? [250, 250, 240] : background(x, y);

/** Each part is `{ frames, seed }` for a still scene, or `{ frames, draw(frame) }` giving a `colourAt`. */
export async function makeVideo(path, parts, { width = 96, height = 54, fps = 30, sound = undefined } = {}) {
  const render = (colourAt) => paint(colourAt, { width, height, channels: 4 }).rgb;
  function* frames() {
    for (const { frames, seed, draw } of parts) {
      const still = draw ? null : render(scenery(seed));
      for (let frame = 0; frame < frames; frame++) yield still ?? render(draw(frame));
    }
  }
  await writeVideo(path, { width, height, fps, frames: frames(), sound });
  return path;
}

export const flat = (colour, frames) => ({ frames, draw: () => () => colour });
export const strobe = (frames) => ({
  frames,
  draw: (frame) => () => Array(3).fill(frame % 6 < 3 ? 240 : 60),
});
export const tone = (amplitude, durationS) =>
  Float32Array.from({ length: 48_000 * durationS }, (_, at) => amplitude * Math.sin(at / 8));
