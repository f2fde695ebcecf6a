import { copyFileSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Detector } from '../../../src/vision/detector.js';
import { readPicture } from '../../../src/vision/teach/picture-file.js';
import { foveaJson } from '../../support/cli.js';
import { realData, scratchFolder } from '../../support/folders.js';
import { modelsFolder } from '../../support/models.js';

const teach = async (home, ...args) =>
  foveaJson(['teach', ...args, '--home', home, '--detector', await modelsFolder()]);

test.each([
  { set: 'wildlife-coco', label: 'tiger', leastAp50: 0.8 },
  { set: 'marine-yolo', label: 'dolphin', leastAp50: 0.6 },
])(
  'taught from the train split, $label reaches AP50 $leastAp50 on the valid split',
  async ({ set, label, leastAp50 }) => {
    const lesson = await teach(scratchFolder(), realData('images', set));
    const scores = lesson.classes.find((taught) => taught.label === label);
    console.info(JSON.stringify(lesson.classes));
    expect(lesson.heldAside).toBe('given');
    expect(scores).toMatchObject({ pictures: 55, heldAsidePictures: 20 });
    expect(scores.ap50).toBeGreaterThanOrEqual(leastAp50);
  },
);

test('a plain folder teaches an animal that the models lack, and it is not seen in other animals', async () => {
  const [home, examples] = [scratchFolder(), join(scratchFolder(), 'Raccoon')];
  const picturesIn = (...parts) =>
    readdirSync(realData('images', ...parts))
      .sort()
      .map((name) => realData('images', ...parts, name));
  const raccoons = picturesIn('raccoon-voc', 'images');
  mkdirSync(examples);
  raccoons.slice(0, 10).forEach((path, index) => copyFileSync(path, join(examples, `${index}.jpg`)));
  writeFileSync(join(examples, 'broken.jpg'), 'not a picture');
  expect(await teach(home, examples)).toMatchObject({
    classes: [{ label: 'raccoon', pictures: 10, heldAsidePictures: 2, precision: null, ap50: null }],
    skipped: [{ reason: 'it cannot be read as a picture' }],
  });

  const detector = await Detector.open({
    detector: await modelsFolder(),
    modelsFolder: join(home, 'models'),
  });
  const countRaccoons = async (paths) => {
    let count = 0;
    for (const path of paths) {
      const { objects } = await detector.detect(await readPicture(path));
      if (objects.some(({ label }) => label === 'raccoon')) count++;
    }
    return count;
  };
  expect(await countRaccoons(raccoons.slice(-8))).toBeGreaterThanOrEqual(7);
  expect(
    await countRaccoons([
      ...picturesIn('bear-yolo', 'images').slice(0, 6),
      ...picturesIn('tiger-yolo', 'train', 'images').slice(0, 2),
    ]),
  ).toBe(0);
  await detector.close();
});

test('a later ingest uses what was taught, on footage that it already had', async () => {
  const [home, folder] = [scratchFolder(), scratchFolder()];
  mkdirSync(join(folder, 'grizzly'));
  for (const number of [10, 12, 16]) {
    copyFileSync(
      realData('images', 'bear-yolo', 'images', `bear images_${number}.jpg`),
      join(folder, 'grizzly', `${number}.jpg`),
    );
  }
  copyFileSync(realData('video', 'animals', 'bear', 'brown-walking.mp4'), join(folder, 'clip.mp4'));
  const topic = async () =>
    (await foveaJson(['ingest', folder, '--home', home, '--detector', await modelsFolder()])).clips[0].topic;
  expect(await topic()).toBe('bear');
  await teach(home, join(folder, 'grizzly'));
  expect(await topic()).toBe('grizzly');
});
