import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { finderId, MOVING_OBJECT, openObjectFinder } from '../../src/vision/finder.js';
import { saveTaughtClass } from '../../src/vision/taught-store.js';
import { scratchFolder } from '../support/folders.js';
import { drawScene } from '../support/scenes.js';

async function followMotion(frameCount, sceneAt) {
  const follower = (await openObjectFinder({ detector: 'motion', modelsFolder: '' })).followShot(30);
  const refuse = () => expect.unreachable('the motion finder needs no larger picture');
  for (let frame = 0; frame < frameCount; frame++) await follower.add(drawScene(sceneAt(frame)), refuse);
  return follower.finish();
}

describe('the motion finder', () => {
  test.each([0, 1.3])('follows one disc, as the camera pans %d px a frame', async (pan) => {
    const xAt = (frame) => 30 + 0.9 * frame;
    const { frames, labels } = await followMotion(110, (frame) => ({
      cameraX: pan * frame,
      discs: [{ x: xAt(frame), y: 40, radius: 11 }],
    }));
    expect(labels).toEqual([MOVING_OBJECT]);
    // At either end of a pan the disc is on ground that too few other frames show.
    expect(frames.slice(15, 100).map((objects) => objects.map(({ trackId }) => trackId))).toEqual(
      Array(85).fill([1]),
    );
    for (const frame of [40, 70, 100]) {
      expect(Math.abs(frames[frame][0].x * 160 - xAt(frame))).toBeLessThan(4);
      expect(Math.abs(frames[frame][0].height * 90 - 22)).toBeLessThan(4);
    }
  });

  test('finds nothing in a pan over still ground', async () => {
    const { frames, labels } = await followMotion(90, (frame) => ({
      cameraX: 1.7 * frame,
      cameraY: 4 * Math.sin(frame / 5),
    }));
    expect([frames.flat(), labels]).toEqual([[], []]);
  });

  test('gives two objects two ids, the larger first', async () => {
    const { frames } = await followMotion(80, (frame) => ({
      discs: [
        { x: 20 + frame, y: 15, radius: 8 },
        { x: 140 - frame, y: 65, radius: 14 },
      ],
    }));
    expect(frames[60].map(({ y }) => y > 0.5)).toEqual([true, false]);
    expect(new Set(frames.flat().map(({ trackId }) => trackId)).size).toBe(2);
  });

  test('a shot of no frames, or one, has no objects', async () => {
    expect((await followMotion(0, () => ({}))).frames).toEqual([]);
    expect((await followMotion(1, () => ({}))).frames).toEqual([[]]);
  });

  test('does not load ONNX Runtime', () => {
    const script = `
      const { openObjectFinder } = await import('./src/vision/finder.ts');
      const isLoaded = () => process.report.getReport().sharedObjects.some((name) => name.includes('onnxruntime'));
      await openObjectFinder({ detector: 'motion', modelsFolder: '' });
      const before = isLoaded();
      await (await import('./src/models/runtime.ts')).loadRuntime();
      console.log(before, isLoaded());`;
    const output = execFileSync(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script]);
    expect(String(output).trim()).toBe('false true');
  });
});

test('the id changes with the model, the labels and what was taught, and with nothing else', async () => {
  const modelsFolder = scratchFolder();
  const id = (options = {}) => finderId({ modelsFolder, ...options });
  const ids = [
    id(),
    id({ detector: 'motion' }),
    id({ detector: 'someone/detr' }),
    id({ labels: ['surfer', 'red panda'] }),
  ];
  expect(id({ labels: ['Red  Panda', 'surfer'] })).toBe(ids[3]);
  expect(id({ detector: 'facebook/detr-resnet-50', labels: [] })).toBe(ids[0]);
  await saveTaughtClass(modelsFolder, { label: 'quokka', pictureCount: 3, appearance: [1], placing: null });
  expect(new Set([...ids, id()]).size).toBe(5);
  expect(id({ detector: 'motion' })).toBe(ids[1]);
});

test.each([
  [{ detector: 'yolo' }, /no detector "yolo".*--detector motion/],
  [{ detector: 'src' }, /holds no model/],
  [{ detector: 'motion', labels: ['tiger'] }, /names nothing/],
])('refuses %j', (options, message) => {
  expect(() => finderId({ modelsFolder: '', ...options })).toThrow(message);
});
