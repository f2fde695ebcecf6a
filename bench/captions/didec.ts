// How often does a speaker's own Dutch description beat those of three other speakers? DIDEC, as we have it,
// records only which boxes were fixated, so each fixation is put at the centre of the smallest such box.
// npx tsx bench/captions/didec.ts
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { least } from 'd3-array';
import { tidyCaption } from '../../src/analysis/captions/candidates.js';
import { Captioner } from '../../src/analysis/captions/captioner.js';
import { DEFAULT_PICTURE_ANGLES } from '../../src/gaze/sample.js';
import { seededRandom } from '../../src/math/random.js';
import { DATA } from '../support.js';
import { streetsAndRooms } from './photos.js';
import { homeWithModels, shareOf } from './support.js';

const RIVALS = 3;
const SPEAKERS_A_PHOTO = 9;

interface Photo {
  image: string;
  objects: { id: number; bbox: [number, number, number, number] }[];
  viewers: { caption: string; fixatedObjects: number[][][] }[];
}

const photos: Photo[] = JSON.parse(readFileSync(join(DATA, 'captions', 'didec.json'), 'utf8'));
const captioner = await Captioner.open({ home: homeWithModels(tmpdir()) });
const random = seededRandom(1);
const results: { wins: boolean; isLowest: boolean }[][] = [];
for (const { id, picture } of await streetsAndRooms('test')) {
  const { objects, viewers } = photos.find(({ image }) => basename(image) === id)!;
  const own = [];
  for (const { caption, fixatedObjects } of random.shuffle(viewers)) {
    if (own.length === SPEAKERS_A_PHOTO) break;
    const gaze = fixatedObjects.flat().flatMap((ids) => {
      const boxes = objects.filter((object) => ids.includes(object.id)).map(({ bbox }) => bbox);
      const box = least(boxes, ([, , width, height]) => width * height);
      return box
        ? [{ x: (box[0] + box[2] / 2) / picture.width, y: (box[1] + box[3] / 2) / picture.height }]
        : [];
    });
    if (gaze.length === 0) continue;
    const others = [...new Set(viewers.map((viewer) => viewer.caption))].filter((text) => text !== caption);
    const candidates = [caption, ...random.shuffle(others).slice(0, RIVALS)];
    const ranked = await captioner.rank(
      [{ picture, gaze, ...DEFAULT_PICTURE_ANGLES }],
      random.shuffle(candidates),
    );
    const isOwn = ({ text }: { text: string }): boolean => text === tidyCaption(caption);
    own.push({ wins: isOwn(ranked[0]!), isLowest: isOwn(least(ranked, ({ score }) => score)!) });
  }
  if (own.length > 0) results.push(own);
}
await captioner.close();
console.log(`${results.length} photographs of the test split. Chance is ${100 / (RIVALS + 1)}%.`);
console.log(
  `The speaker's own caption comes first: ${shareOf(results.map((own) => own.map(({ wins }) => wins)))}`,
);
console.log(`It has the lowest score: ${shareOf(results.map((own) => own.map(({ isLowest }) => isLowest)))}`);
console.log(`${(process.cpuUsage().user / 1e6).toFixed(0)} s of CPU`);
