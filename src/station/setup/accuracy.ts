import { median } from 'simple-statistics';
import { type GazeSample, MIN_CONFIDENCE, type Point } from '../../gaze/sample.js';
import type { CheckResult } from '../state.js';
import type { PictureSize } from '../station-file.js';
import { failed, passed } from './result.js';

export const ACCURACY_TARGETS: (Point & { name: string })[] = [
  { name: 'centre', x: 0.5, y: 0.5 },
  { name: 'top left', x: 0.2, y: 0.2 },
  { name: 'top right', x: 0.8, y: 0.2 },
  { name: 'bottom right', x: 0.8, y: 0.8 },
  { name: 'bottom left', x: 0.2, y: 0.8 },
];
/** The upper end of what Pupil Labs states for the 3d pipeline. */
const ACCEPTABLE_ERROR_DEG = 2.5;
const FEWEST_SAMPLES = 5;

/** `gazes[n]` holds the gaze while target n was looked at. */
export function checkAccuracy(gazes: readonly GazeSample[][], picture: PictureSize): CheckResult {
  const good = gazes.map((samples) => samples.filter(({ confidence }) => confidence >= MIN_CONFIDENCE));
  const unseen = ACCURACY_TARGETS.filter((_, index) => good[index]!.length < FEWEST_SAMPLES);
  if (unseen.length > 0) {
    return failed(
      `No gaze on the screen at ${unseen.map(({ name }) => name).join(', ')}.`,
      'Calibrate, and keep the tags in view of the world camera.',
    );
  }
  // The median of the errors, since the error of the median would pass gaze that scatters round its target.
  const errorsDeg = ACCURACY_TARGETS.map((target, index) =>
    median(good[index]!.map((gaze) => angleDeg(gaze, target, picture))),
  );
  const meanDeg = errorsDeg.reduce((sum, errorDeg) => sum + errorDeg) / errorsDeg.length;
  const worstDeg = Math.max(...errorsDeg);
  const worst = ACCURACY_TARGETS[errorsDeg.indexOf(worstDeg)]!.name;
  const detail = `Gaze is off by ${meanDeg.toFixed(1)}° on average, and ${worstDeg.toFixed(1)}° at the ${worst}.`;
  if (meanDeg <= ACCEPTABLE_ERROR_DEG) return passed(detail);
  return failed(
    detail,
    'Settle the headset and calibrate again. If every point is off, add the surface again with all four tags in view.',
  );
}

/** The angle at the eye between two points of the picture. */
function angleDeg(a: Point, b: Point, { widthCm, heightCm, distanceCm }: PictureSize): number {
  const ray = ({ x, y }: Point): number[] => [(x - 0.5) * widthCm, (y - 0.5) * heightCm, distanceCm];
  const [first, second] = [ray(a), ray(b)];
  const dot = first.reduce((sum, value, axis) => sum + value * second[axis]!, 0);
  return (180 / Math.PI) * Math.acos(Math.min(1, dot / Math.hypot(...first) / Math.hypot(...second)));
}
