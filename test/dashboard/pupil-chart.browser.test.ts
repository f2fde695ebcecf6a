import { readFileSync } from 'node:fs';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { openPage } from '../support/stage.js';

test('a first moment, whose traces span nothing, is drawn on axes of a readable span', async () => {
  const { outputFiles } = await build({
    entryPoints: ['src/dashboard/live/pupil-chart.ts'],
    ...{ bundle: true, write: false, globalName: 'charts' },
  });
  const page = await openPage('about:blank');
  await page.setContent(readFileSync('src/dashboard/live/index.html', 'utf8'));
  await page.addScriptTag({ content: outputFiles[0].text });

  const spans = await page.evaluate(async () => {
    const chart = new globalThis.charts.PupilChart();
    const spans = [];
    for (const correctedPupil of [0, 1e-15, ...Array.from({ length: 20 }, (_, at) => Math.sin(at) / 2)]) {
      const eyes = { timeS: 0.1, rawPupil: 3.3, pupil: 3.3, movement: 'fixation' };
      chart.clear('mm');
      chart.addMoments([{ eyes, lightPupil: 3.3, correctedPupil }]);
      await new Promise(requestAnimationFrame);
      spans.push(...['y', 'corrected'].map((key) => chart.plot.scales[key].max - chart.plot.scales[key].min));
    }
    return spans;
  });
  expect(spans.filter((span) => !(span > 0.1 && span < 1))).toEqual([]);
});
