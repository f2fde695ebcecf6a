import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { boxFromEdges, overlap } from '../../src/vision/boxes.js';
import { Detector } from '../../src/vision/detector.js';
import { readPicture } from '../../src/vision/teach/picture-file.js';
import { copyUnderNeutralNames, topicOfVideo } from '../support/animal-topics.js';
import { foveaJson } from '../support/cli.js';
import { realData, scratchFolder } from '../support/folders.js';
import { modelsFolder } from '../support/models.js';

test('at least 19 of 22 unsorted clips get their animal as their topic', async () => {
  const folder = scratchFolder();
  const videos = copyUnderNeutralNames(realData('video', 'animals'), join(folder, 'flat'));
  const { clips } = await foveaJson([
    'ingest',
    join(folder, 'flat'),
    '--home',
    join(folder, 'home'),
    '--detector',
    await modelsFolder(),
    // Objects are followed at this rate anyway, and a third as many frames are encoded.
    '--fps',
    '10',
  ]);
  const wrong = videos.filter(({ name, animal }) => topicOfVideo(clips, name) !== animal);
  console.info(
    'Wrong topics:',
    wrong.map(({ original, name }) => `${original} (${topicOfVideo(clips, name)})`),
  );
  expect(videos).toHaveLength(22);
  expect(wrong.length).toBeLessThanOrEqual(3);
});

test("in COCO photos, boxes and names mostly agree with people's", async () => {
  const labels = ['red panda', 'surfer'];
  const detector = await Detector.open({
    detector: await modelsFolder(),
    modelsFolder: scratchFolder(),
    labels,
  });
  const photos = JSON.parse(readFileSync(realData('captions', 'didec.json'), 'utf8')).slice(0, 10);
  const verdicts = [];
  for (const { image, objects: truths } of photos) {
    const { objects } = await detector.detect(await readPicture(realData('captions', image)));
    const isRight = (object, { label, bbox: [x, y, width, height] }) =>
      label === object.label &&
      overlap(object, boxFromEdges(x / 640, y / 480, (x + width) / 640, (y + height) / 480)) > 0.5;
    verdicts.push(...objects.map((object) => truths.some((truth) => isRight(object, truth))));
  }
  await detector.close();
  console.info(`${verdicts.filter(Boolean).length} of ${verdicts.length} boxes are right.`);
  expect(verdicts.length).toBeGreaterThan(20);
  expect(verdicts.filter(Boolean).length / verdicts.length).toBeGreaterThan(0.6);
});
