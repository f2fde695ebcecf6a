import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readCandidates } from '../../../src/analysis/captions/candidates.js';
import { readCases } from '../../../src/analysis/captions/cases.js';
import { readSights } from '../../../src/analysis/captions/read-sights.js';
import { savePng } from '../../../src/media/png.js';
import { openGazeFile } from '../../../src/recordings/gaze-file.js';
import { scratchFolder } from '../../support/folders.js';
import { flat, makeVideo } from '../../support/videos.js';

const folder = scratchFolder();
let files = 0;
const file = (content, name = `${files++}.csv`) => (
  writeFileSync(join(folder, name), content),
  join(folder, name)
);
const picture = join(folder, 'street.png');
await savePng(picture, 64, 48, () => {});
const colours = [
  [250, 0, 0],
  [0, 250, 0],
  [0, 0, 250],
];
const video = await makeVideo(
  join(folder, 'clip.mp4'),
  colours.map((colour) => flat(colour, 60)),
);
const sightsOf = async (path, table, options = {}) =>
  readSights(path, await openGazeFile(file(table)), options);

describe('candidates', () => {
  it('are read as people save them', () => {
    const saved = '\uFEFFa tiger, asleep \r\n\r\n \t\r\n"a  bear"\ra tiger, asleep\n---\n\u001b[2Jcafe\u0301';
    expect(readCandidates(file(saved))).toEqual(['a tiger, asleep', '"a bear"', 'café']);
  });

  it.each([
    ['', 'holds no caption'],
    ['\n \n', 'holds no caption'],
    [Buffer.from('a tiger', 'utf16le'), 'not UTF-8'],
    [Buffer.from('café', 'latin1'), 'not UTF-8'],
    ['x'.repeat(501), 'over 500 characters'],
    [[...Array(201).keys()].join('\n'), 'The most is 200'],
  ])('are refused, with the cause (%#)', (content, cause) => {
    expect(() => readCandidates(file(content))).toThrow(cause);
  });
});

describe('a picture', () => {
  it('gets all the measured gaze that falls on it', async () => {
    const [{ gaze }] = await sightsOf(
      picture,
      't_s,x,y,confidence\n0,.2,.3,1\n.1,.9,.9,.1\n.2,,,\n.3,1.2,.5,1\n.4,.4,.3,1',
    );
    expect(gaze.map(({ x }) => x)).toEqual([0.2, 0.4]);
  });

  it('takes its own rows from a table of several clips', async () => {
    const table = 't_s,x,y,clip\n0,.1,.1,park\n.1,.1,.1,park\n0,.7,.1,street';
    expect((await sightsOf(picture, table))[0].gaze).toEqual([{ timeS: 0, x: 0.7, y: 0.1 }]);
    expect((await sightsOf(picture, table, { clip: 'park' }))[0].gaze).toHaveLength(2);
    await expect(sightsOf(video, table)).rejects.toThrow('--clip: ["park","street"]');
  });

  it.each([
    ['t_s,pupil_mm\n0,3', 'holds no gaze'],
    ['t_s,yaw_deg,pitch_deg\n0,3,2', 'it is in degrees'],
    ['t_s,x,y\n0,320,240', 'No gaze in'],
    ['t_s,x,y,confidence\n0,.5,.5,0', 'No gaze in'],
  ])('refuses %j', (table, cause) =>
    expect(sightsOf(picture, table, { scene: true })).rejects.toThrow(cause),
  );

  it('must be one', async () => {
    const gaze = 't_s,x,y\n0,.5,.5';
    await expect(sightsOf(join(folder, 'none.jpg'), gaze)).rejects.toThrow('There is no picture or video');
    await expect(sightsOf(file('words', 'words.jpg'), gaze)).rejects.toThrow('is not a JPEG');
    await expect(sightsOf(file('words', 'words.mp4'), gaze)).rejects.toThrow('not a readable video');
  });
});

describe('a video', () => {
  const table = (startS) =>
    [
      't_s,x,y',
      ...Array.from(
        { length: 60 },
        (_, at) => `${startS + at / 10},${[0.2, 0.5, 0.8][Math.floor(at / 20)]},.5`,
      ),
    ].join('\n');
  const seen = (sights) =>
    sights.map(({ picture: { rgb }, gaze }) => [
      rgb.findIndex((level) => level > 200),
      ...new Set(gaze.map(({ x }) => x)),
    ]);
  const EACH_COLOUR_WITH_ITS_GAZE = [
    [0, 0.2],
    [1, 0.5],
    [2, 0.8],
  ];

  it('gives frames from all through it, each with the gaze at its time', async () => {
    expect(seen(await sightsOf(video, table(0)))).toEqual(EACH_COLOUR_WITH_ITS_GAZE);
  });

  it('asks where it starts if the gaze has another clock', async () => {
    await expect(sightsOf(video, table(500))).rejects.toThrow('--start-s');
    expect(seen(await sightsOf(video, table(500), { startS: 500 }))).toEqual(EACH_COLOUR_WITH_ITS_GAZE);
  });

  it('gives one frame for a brief look, even at its very end', async () => {
    expect(seen(await sightsOf(video, 't_s,x,y\n5.98,.3,.5\n6,.3,.5'))).toEqual([[2, 0.3]]);
  });
});

describe('a table of cases', () => {
  it('finds its files beside itself', async () => {
    file('a\nb', 'pool.txt');
    const cases = await readCases(
      file('```csv\nReference;Picture;Gaze;Candidates\nA cat;a.png;a.csv;pool.txt\n\nA dog;b.png;last;\n```'),
    );
    expect(cases).toMatchObject([
      {
        picture: join(folder, 'a.png'),
        gaze: join(folder, 'a.csv'),
        reference: 'A cat',
        candidates: ['a', 'b'],
      },
      { gaze: 'last', candidates: undefined },
    ]);
  });

  it.each([
    ['picture,gaze\na,b', 'needs the columns'],
    ['picture,gaze,reference\na,b,c', 'at least two cases'],
    ['picture,gaze,reference\na,b,c\na,b,', 'line 3: reference is empty'],
    ['picture,gaze,reference,candidates\na,b,c,none.txt', 'line 2: There is no candidates file'],
  ])('refuses %j', (table, cause) => expect(readCases(file(table))).rejects.toThrow(cause));
});
