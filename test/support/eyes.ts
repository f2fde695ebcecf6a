import { EYE_LAG_S, EyeStream } from '../../src/gaze/eye-stream.js';
import { TraceBuffer } from '../../src/gaze/trace.js';
import { seededRandom } from '../../src/math/random.js';

export const LIVE = { source: 'pupil', pupilUnit: 'mm', gazeSpace: 'picture', widthDeg: 40, heightDeg: 23 };

export const timesS = (toS, rateHz = 120, fromS = 0) =>
  Array.from({ length: Math.round((toS - fromS) * rateHz) }, (_, index) => fromS + (index + 1) / rateHz);

export const pupil = (timeS, diameter, confidence = 1, eye = 0) => ({
  kind: 'pupil',
  timeS,
  eye,
  diameter,
  confidence,
});
export const gaze = (timeS, x, y = 0.5, confidence = 1) => ({ kind: 'gaze', timeS, x, y, confidence });
export const within = (timeS, fromS, toS) => timeS > fromS && timeS <= toS;

/** Feeds samples as a live session does, each a tick after its time, and returns the steps. */
export function stepsOf(samples, info = {}, options = {}) {
  const stream = new EyeStream({ ...LIVE, ...info }, options);
  const times = samples.map((sample) => sample.timeS);
  const steps = [];
  for (
    let tenth = Math.floor(10 * Math.min(...times));
    tenth <= 10 * (Math.max(...times) + EYE_LAG_S) + 1;
    tenth++
  ) {
    stream.push(samples.filter(({ timeS }) => within(timeS, (tenth - 1) / 10, tenth / 10)));
    steps.push(...stream.advanceTo(tenth / 10 - EYE_LAG_S));
  }
  return Object.assign(steps, {
    at: (timeS) => steps.find((step) => Math.abs(step.timeS - timeS) < 0.01),
    stream,
  });
}

/** A still second, a 10° saccade of 50 ms, a still second, two seconds of pursuit at 6°/s, and rest. */
export function scanpathDeg(timeS) {
  const share = Math.min(1, Math.max(0, (timeS - 1) / 0.05));
  return 10 * (0.5 - Math.cos(Math.PI * share) / 2) + 6 * Math.min(2, Math.max(0, timeS - 2));
}

export function traceOf(times, xDegAt, noiseDeg = 0) {
  const [trace, random] = [new TraceBuffer(), seededRandom(3)];
  for (const timeS of times)
    trace.add(timeS, xDegAt(timeS) + noiseDeg * random.normal(), noiseDeg * random.normal());
  return trace;
}
