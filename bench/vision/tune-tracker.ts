// Chooses the tracker's settings on TUD-Stadtmitte, and reads no other sequence. One slow scene would give
// brittle settings, so it is also played backwards, faster, at lower rates, zoomed, and with worse detections.
//   node --import tsx bench/vision/tune-tracker.ts <tracking data folder>
import { join } from 'node:path';
import { mean } from 'simple-statistics';
import { seededRandom } from '../../src/math/random.js';
import { MOT_TRACKING, type MotBox, readMot, trackBoxes } from '../../src/vision/mot.js';
import { scoreTracks } from '../../test/support/mot-scores.js';

const VARIANT_COUNT = 120;
const LAST_FRAME = 179;
/** A switch costs as much as this many points of MOTA. */
const SWITCH_COST = 3;
const FACTORS = [0.75, 1.33];

const folder = join(process.argv[2] ?? '../shared/data/tracking', 'TUD-Stadtmitte');
const [truth, detections] = await Promise.all(
  ['gt/gt.txt', 'det/det-frcnn.txt'].map((file) => readMot(join(folder, file))),
);

const variants = Array.from({ length: VARIANT_COUNT }, (_, index) => {
  const random = seededRandom(index);
  const step = 1 + (index % 4);
  const offset = Math.floor(random.uniform() * step);
  const isReversed = random.uniform() < 0.5;
  const fps = (25 / step) * (1 + 1.5 * random.uniform());
  const zoomPerFrame = index % 3 === 0 ? 0 : (random.uniform() * 1.5) / LAST_FRAME;
  const restage = (boxes: MotBox[]): MotBox[] =>
    boxes
      .filter(({ frame }) => frame % step === offset)
      .map((box) => {
        const frame = isReversed ? LAST_FRAME + 1 - box.frame : box.frame;
        const zoom = Math.exp(zoomPerFrame * frame);
        const [x, y, width, height] = [box.x - 320, box.y - 150, box.width, box.height].map(
          (value) => value * zoom,
        );
        return { ...box, frame: Math.floor(frame / step), x, y, width, height };
      });
  const holes = Array.from({ length: 4 }, () => ({
    frame: random.uniform() * LAST_FRAME,
    x: random.uniform() * 640,
  }));
  const worsened = detections
    .filter(
      (box) => !holes.some((hole) => Math.abs(box.frame - hole.frame) < 10 && Math.abs(box.x - hole.x) < 60),
    )
    .filter(() => random.uniform() > 0.1)
    .map((box) => ({
      ...box,
      x: box.x + random.normal() * 0.06 * box.width,
      width: box.width * Math.exp(random.normal() * 0.12),
      height: box.height * Math.exp(random.normal() * 0.04),
    }));
  return { fps, truth: restage(truth), detections: restage(index % 8 < 4 ? detections : worsened) };
});

function merit(values: Record<string, number>): number {
  const settings = { ...values, noise: values } as unknown as typeof MOT_TRACKING;
  const scores = variants.map((variant) =>
    scoreTracks(variant.truth, trackBoxes(variant.detections, variant.fps, settings)),
  );
  return mean(scores.map(({ mota, switches }) => mota - SWITCH_COST * switches));
}

const { noise, ...rest } = MOT_TRACKING;
let best: Record<string, number> = { ...noise, ...rest };
let bestMerit = merit(best);
for (let before = -Infinity; bestMerit > before;) {
  before = bestMerit;
  for (const [key, value] of Object.entries(best)) {
    for (const factor of FACTORS) {
      const trial = { ...best, [key]: Number((value * factor).toPrecision(2)) };
      const trialMerit = merit(trial);
      // A gain within the noise is no reason to move.
      if (trialMerit > bestMerit + 0.3) [best, bestMerit] = [trial, trialMerit];
    }
  }
  console.log(before.toFixed(1), '->', bestMerit.toFixed(1), JSON.stringify(best));
}
