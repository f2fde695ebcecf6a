import { writeFileSync } from 'node:fs';
import { seededRandom } from '../../src/math/random.js';

/** Linear luminance that jumps every few seconds, ten steps a second. */
export function madeLight(steps, seed) {
  const random = seededRandom(seed, 7);
  let level = 0.2;
  return Float32Array.from(
    { length: steps },
    () => (level = random.uniform() < 0.03 ? 0.02 + 0.6 * random.uniform() : level),
  );
}

/** A made-up pupil that wanders, and follows the light with the given slope. */
export function madeViewing(
  seed,
  { steps = 600, slope = -0.12, light = madeLight(steps, seed), clip = null } = {},
) {
  const random = seededRandom(seed);
  let [wander, reflex] = [0, Math.log(0.2)];
  const pupil = light.map((_, step) => {
    wander += -0.05 * wander + 0.008 * random.normal();
    reflex += 0.2 * (Math.log(light[Math.max(0, step - 2)] + 0.01) - reflex);
    return 3.3 * Math.exp(wander + slope * reflex);
  });
  const clips = clip ? [{ clip, from: 0, to: steps, clipStep: 0 }] : [];
  return {
    viewer: `viewer ${seed}`,
    unit: 'mm' as const,
    firstStep: 0,
    pupil,
    light,
    fixations: new Map(),
    clips,
  };
}

/** As a gaze table at 10 Hz, with gaze that jumps twice a second. The clock restarts with each viewing. */
export function writeGazeTable(
  path,
  viewings,
  { luminance = (light) => light, column = 'pupil_mm', scale = 1 } = {},
) {
  const rows = viewings.flatMap(({ pupil, light, clips }) =>
    [...pupil].map((value, step) => {
      const x = (Math.floor(step / 5) * 0.37) % 1;
      return [
        step / 10,
        x,
        1 - x,
        value * scale,
        light ? luminance(light[step]) : '',
        clips[0]?.clip ?? '',
      ].join();
    }),
  );
  writeFileSync(path, [`t_s,x,y,${column},luminance,clip`, ...rows].join('\n'));
  return path;
}

/** Of all forecasts at all horizons, in the pupil's unit. */
export async function errorOf(forecasts) {
  let [squares, count] = [0, 0];
  for await (const { viewing, index, forecast } of forecasts) {
    forecast.pupil.forEach((value, horizon) => {
      const outcome = viewing.pupil[index + 5 * (horizon + 1)];
      if (index >= 100 && outcome > 0) [squares, count] = [squares + (value - outcome) ** 2, count + 1];
    });
  }
  return Math.sqrt(squares / count);
}
