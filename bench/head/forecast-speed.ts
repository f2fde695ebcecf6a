// How long a forecast step takes, moment by moment, on rendered conversations.
// Usage: tsx bench/head/forecast-speed.ts [video fovDeg]
import { join } from 'node:path';
import { pairs } from 'd3-array';
import { mean, quantile } from 'simple-statistics';
import { forecastHead } from '../../src/analysis/head/forecast/predict.js';
import { openSceneVideo } from '../../src/analysis/head/label/scene-video.js';
import { openEncoders } from '../../src/analysis/head/model/encoders.js';
import { openHeadModel, SHIPPED_PATH } from '../../src/analysis/head/model/model-files.js';
import { perceiveVideo } from '../../src/analysis/head/prepare/perceive.js';
import { pretrainedSenses } from '../../src/analysis/head/prepare/senses.js';
import { RENDERED_FOV_DEG } from '../../src/analysis/head/render/conversation.js';
import { renderConversations } from '../../src/analysis/head/render/render-set.js';
import { PiperVoices } from '../../src/analysis/head/render/voices.js';
import { withScratchFolder } from '../../src/files/scratch.js';
import { modelsFolder } from '../../test/support/models.js';

const models = { modelsFolder: await modelsFolder(), threads: 2 };
const [given, fovDeg = RENDERED_FOV_DEG] = process.argv.slice(2);

async function render(folder: string): Promise<string> {
  const voices = await PiperVoices.open(models);
  const plan = { wearers: 1, videosEach: 1, seed: 77, durationS: 30, heightPx: 360, fps: 30 };
  const [video] = await renderConversations(join(folder, 'talks'), voices, plan).finally(() =>
    voices.close(),
  );
  return video!.path;
}

await withScratchFolder(async (folder) => {
  const scene = await openSceneVideo(given ?? (await render(folder)), { fovDeg: Number(fovDeg) });
  const senses = pretrainedSenses(models);
  await Promise.all([senses.sight(), senses.hearing()]);
  const clockMs = () => {
    const { user, system } = process.cpuUsage();
    return { wall: performance.now(), CPU: (user + system) / 1000 };
  };
  const perceived = [clockMs()];
  // Progress is told once for each moment.
  const video = await perceiveVideo(scene, {
    ...models,
    senses,
    onProgress: () => perceived.push(clockMs()),
  });
  await senses.close();

  const fusion = { model: await openHeadModel(SHIPPED_PATH), encoders: await openEncoders(models) };
  const forecast = [clockMs()];
  for (const steps = forecastHead(video, fusion); !(await steps.next()).done;) forecast.push(clockMs());

  console.log(`${scene.size.width}×${scene.size.height}, ${video.moments.length} steps`);
  for (const clock of ['wall', 'CPU'] as const) {
    const [perceivingMs, forecastMs] = [perceived, forecast].map((marks) =>
      pairs(marks, (a, b) => b[clock] - a[clock]),
    );
    console.log(`| One step, in ms of ${clock} time | Mean | Median | Slowest | Over 100 ms |`);
    for (const [name, stepsMs] of [
      ['The forecast: frozen encoders, motion path and network', forecastMs],
      [
        'With decoding, labelling, people, speakers and words',
        forecastMs.map((ms, step) => ms + perceivingMs[step]),
      ],
    ] as const) {
      const slowShare = mean(stepsMs.map((ms) => Number(ms > 100)));
      const figures = [mean(stepsMs), ...quantile(stepsMs, [0.5, 1])].map((ms) => ms.toFixed(0));
      console.log(`| ${name} | ${figures.join(' | ')} | ${(100 * slowShare).toFixed(0)}% |`);
    }
  }
});
