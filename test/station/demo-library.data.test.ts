// Needs no data, but draws and ingests the whole demo, which is too slow for `npm test`.
import { statSync } from 'node:fs';
import { mean } from 'simple-statistics';
import { beforeAll, expect, test } from 'vitest';
import { dwellSeparation } from '../../bench/simulation/responses.js';
import { locateHome } from '../../src/files/home.js';
import { Library } from '../../src/library/library.js';
import { demoFiles } from '../../src/simulation/demo/contents.js';
import { prepareDemo } from '../../src/station/demo-library.js';
import { simulate } from '../../src/headless/simulate.js';
import { scratchFolder } from '../support/folders.js';

const home = locateHome(scratchFolder());
const library = new Library(home);
const footage = (hash) => library.footage(hash);
const shotOf = ({ hash }) => footage(hash).header.shots[0];
const arrivals = [];
let first, clips;

beforeAll(async () => {
  const stop = new AbortController();
  [first] = await prepareDemo({ home, signal: stop.signal, onClips: () => stop.abort() });
  clips = await prepareDemo({ home, onClips: (added) => arrivals.push(...added) });
}, 600_000);

test('each scene is one clip that does not flash, and each topic arrives before any comes twice', () => {
  expect(clips).toHaveLength(16);
  expect(clips.map(shotOf)).toMatchObject(Array(16).fill({ fromFrame: 0, toFrame: 360, flashes: false }));
  expect(new Set(arrivals.slice(0, 4).map(({ topic }) => topic)).size).toBe(4);
});

test('it goes on from where it was stopped', () => expect(clips).toContainEqual(first));

test('each topic is bright and dark, calm and lively, and dolphins are darkest and polar bears brightest', () => {
  const byTopic = ['dolphin', 'tiger', 'eagle', 'polar bear'].map((name) =>
    clips.filter(({ topic }) => topic === name).map(shotOf),
  );
  for (const shots of byTopic) {
    const [lights, actions] = ['luminance', 'action'].map((field) =>
      shots.map((shot) => shot[field]).sort((a, b) => a - b),
    );
    expect(lights[2]).toBeGreaterThan(2 * lights[1]);
    expect(actions[3]).toBeGreaterThan(1.2 * actions[0]);
  }
  const means = byTopic.map((shots) => mean(shots.map(({ luminance }) => luminance)));
  expect(means).toEqual(means.toSorted((a, b) => a - b));
});

test('the motion detector finds something of the size of an animal, nearly all the time', () => {
  for (const { hash, title } of clips) {
    const areas = Array.from({ length: 360 }, (_, frame) => footage(hash).frame(frame).objects[0]).map(
      (box) => (box ? box.width * box.height : 0),
    );
    expect(mean(areas.map((area) => Number(area > 0.01 && area < 0.35))), title).toBeGreaterThan(0.85);
  }
});

test('dwell separates a liked clip by at most one standard deviation', () => {
  expect(dwellSeparation(clips, footage, 12, 60)).toBeLessThanOrEqual(1);
});

test('a later call draws nothing again', async () => {
  const stamps = () => demoFiles(home.demo).map(({ path }) => statSync(path).mtimeMs);
  const before = stamps();
  expect(await prepareDemo({ home })).toEqual(clips);
  expect(stamps()).toEqual(before);
});

test('the dolphin lover gets mostly dolphins', async () => {
  const { policies } = await simulate({
    home,
    clips,
    viewer: 'dolphin-lover',
    policies: ['adaptive'],
    seed: 500,
    seeds: 10,
    jobs: 1,
  });
  expect(policies[0].topicShare.dolphin.mean).toBeGreaterThan(0.5);
});
