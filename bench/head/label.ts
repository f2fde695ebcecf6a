// How well labels match known rotations, beside OpenCV.
//   PYTHON=<a python with opencv> node --import tsx bench/head/label.ts measured    footage with a gyroscope
//   PYTHON=<a python with opencv> node --import tsx bench/head/label.ts simulated [seed] [name pattern]  about three minutes
// Seeds 0 and 3 were used in development.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { max, mean } from 'simple-statistics';
import { traceOf } from '../../src/analysis/head/label/head-label.js';
import { labelVideo } from '../../src/analysis/head/label/label-video.js';
import { AXES, byAxis } from '../../src/analysis/head/motion/trace.js';
import { writeVideo } from '../../src/media/encode.js';
import { rgbaFrames } from '../../test/support/head-films.js';
import { labelledTruth, segmentErrors, steadyDrift, TRUTHS } from '../../test/support/head-truths.js';
import { DATA } from '../support.js';
import { runPeer } from './label-peer.js';
import { FPS, FRAMES, scenes } from './label-scenes.js';

/** Towers far beyond the end of the street, in the first frame of phone-gyro. */
const SKYLINE_PX = [305, 278, 74, 36];

const pair = (errors, of = mean) =>
  AXES.map((axis) => of(errors.map((error) => error[axis])).toFixed(3)).join(' ');
const row = (name: string, ...cells: string[]) =>
  console.log(name.padEnd(46), ...cells.map((cell) => cell.padStart(14)));

async function measured() {
  row('Mean error in yaw and pitch, °', 'mean', 'worst segment');
  for (const footage of TRUTHS) {
    const { video, labels, truth } = await labelledTruth(DATA, footage);
    const compare = (name, angles, against) => {
      const errors = segmentErrors(angles, against, footage.segmentFrames);
      row(`${footage.name}: ${name}`, pair(errors), pair(errors, max));
      return errors;
    };
    const errors = compare('Fovea against the gyroscope', labels, truth);
    if (errors.length > footage.segmentFrames)
      row('  0 to 5 s, and 5 to 10 s', pair([errors[0]]), pair([errors[footage.segmentFrames]]));
    compare('OpenCV against the gyroscope', runPeer('label', video, footage.fovDeg, 0), truth);
    if (footage.name !== 'phone-gyro') continue;
    const skyline = runPeer('skyline', video, footage.fovDeg, ...SKYLINE_PX);
    compare('skyline against the gyroscope', skyline, truth);
    compare('Fovea against the skyline', labels, skyline);
    const { rateDegPerS, corrected } = steadyDrift(skyline, truth);
    row('  the drift that the skyline shows, °/s', pair([rateDegPerS]));
    compare('Fovea against gyroscope less that', labels, corrected);
  }
}

async function simulated(seed: number, pattern: RegExp) {
  const folder = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
  const video = join(folder, 'scene.mp4');
  row('Mean error in yaw and pitch, °', 'Fovea', 'OpenCV', 'in doubt, s');
  for (const scene of (await scenes(seed)).filter(({ name }) => pattern.test(name))) {
    await writeVideo(video, { ...scene, fps: FPS, frames: rgbaFrames(scene.film(), FRAMES) });
    const { labels: frames, doubts } = await labelVideo(video, scene);
    const labels = traceOf(frames);
    const truth = byAxis((axis) =>
      labels.timesS.map((timeS) => scene[axis === 'yawDeg' ? 'yaw' : 'pitch']?.(timeS) ?? 0),
    );
    row(
      scene.name,
      ...[labels, runPeer('label', video, scene.fovDeg, 0)].map((angles) =>
        pair(segmentErrors(angles, truth, FRAMES)),
      ),
      doubts.map(({ fromS, toS }) => `${fromS.toFixed(1)} to ${toS.toFixed(1)}`).join(', '),
    );
  }
  rmSync(folder, { recursive: true });
}

await (process.argv[2] === 'simulated'
  ? simulated(Number(process.argv[3] ?? 5), new RegExp(process.argv[4] ?? ''))
  : measured());
