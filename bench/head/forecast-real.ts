// Forecasts from real footage, scored against its measured rotation. Neither camera is on a head, and nobody talks.
import { join } from 'node:path';
import { predictVideo } from '../../src/analysis/head/forecast/predict-video.js';
import { constantVelocity, noMovement } from '../../src/analysis/head/motion/baselines.js';
import { meanErrors, overallError } from '../../src/analysis/head/motion/errors.js';
import { readTrace } from '../../src/analysis/head/motion/read-trace.js';
import { actualTurn, AXES, type Turn } from '../../src/analysis/head/motion/trace.js';
import { DATA } from '../support.js';

const FOV_DEG = { 'gopro-walk': 94.9, 'phone-gyro': 69.8 };

for (const [name, fovDeg] of Object.entries(FOV_DEG)) {
  const folder = join(DATA, 'egocentric', name);
  const { video, moments } = await predictVideo(join(folder, 'video.mp4'), {
    fovDeg,
    model: 'motion',
    modelsFolder: '',
  });
  const truth = { ...(await readTrace(join(folder, 'rotation.csv'))), timesS: video.head.timesS };
  const scored = moments.filter(({ timeS, forecast }) => forecast && actualTurn(truth, timeS));
  const methods: Record<string, Turn[]> = {
    'head motion': scored.map(({ forecast }) => forecast!.turn),
    'no movement': scored.map(({ timeS }) => noMovement(video.head, timeS)!),
    'constant velocity': scored.map(({ timeS }) => constantVelocity(video.head, timeS)!),
  };
  console.log(`${name}: ${scored.length} forecasts; mean error in yaw and pitch, °`);
  for (const [method, turns] of Object.entries(methods)) {
    const errors = meanErrors(
      scored.map(({ timeS }, at) => ({ forecast: turns[at]!, actual: actualTurn(truth, timeS)! })),
    );
    console.log(
      `  ${method.padEnd(18)}${AXES.map((axis) => overallError(errors, [axis]).toFixed(2)).join('  ')}`,
    );
  }
}
