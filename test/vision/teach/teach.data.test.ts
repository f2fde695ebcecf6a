import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Detector } from '../../../src/vision/detector.js';
import { readPicture } from '../../../src/vision/teach/picture-file.js';
import { foveaJson } from '../../support/cli.js';
import { realData, scratchFolder } from '../../support/folders.js';
import { modelsFolder } from '../../support/models.js';

const teach = async (home, ...args) =>
  foveaJson(['teach', ...args, '--home', home, '--detector', await modelsFolder()]);

test('taught from the train split, dolphin reaches AP50 0.6 on the valid split', async () => {
  const lesson = await teach(scratchFolder(), realData('images', 'marine-yolo'), '--classes', 'dolphin');
  console.info(JSON.stringify(lesson.classes));
  expect(lesson).toMatchObject({ heldAside: 'given', classes: [{ pictures: 55, heldAsidePictures: 20 }] });
  expect(lesson.classes[0].ap50).toBeGreaterThanOrEqual(0.6);
});

test('taught from only a fifth of the train split, tiger reaches AP50 0.8 on the whole valid split', async () => {
  const [train, valid] = ['train', 'valid'].map((split) => realData('images', 'wildlife-coco', split));
  const coco = JSON.parse(readFileSync(join(train, '_annotations.coco.json'), 'utf8'));
  const images = coco.images.filter((_, index) => index % 5 === 0);
  const examples = scratchFolder();
  for (const { file_name } of images) copyFileSync(join(train, file_name), join(examples, file_name));
  writeFileSync(join(examples, 'coco.json'), JSON.stringify({ ...coco, images }));
  const lesson = await teach(scratchFolder(), examples, '--validate', valid);
  console.info(JSON.stringify(lesson.classes));
  const tiger = lesson.classes.find(({ label }) => label === 'tiger');
  expect([lesson.heldAside, tiger.heldAsidePictures]).toEqual(['given', 20]);
  expect(tiger.ap50).toBeGreaterThanOrEqual(0.8);
});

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
