// Ten candidates together against one at a time, and a search of 100,000 moments.
// npx tsx bench/captions/speed.ts [search]
import { copyFileSync, mkdirSync, symlinkSync } from 'node:fs';
import { median, range } from 'd3-array';
import { Captioner } from '../../src/analysis/captions/captioner.js';
import { MomentSearch, openEmbedder } from '../../src/analysis/captions/search.js';
import { CaptionStore } from '../../src/analysis/captions/store.js';
import { ENGINE_VERSION } from '../../src/engine/engine.js';
import { type Home, locateHome } from '../../src/files/home.js';
import { withScratchFolder } from '../../src/files/scratch.js';
import { seededRandom } from '../../src/math/random.js';
import { sessionPath } from '../../src/session/catalogue.js';
import { SessionWriter } from '../../src/session/writer.js';
import { timed, timedFovea, type Timing } from '../support.js';
import { lookingAt, streetsAndRooms } from './photos.js';
import { MODELS } from './support.js';

const [SESSIONS, MOMENTS_EACH] = [500, 200];
const SEARCHES = 21;
const scenes = [...(await streetsAndRooms('development')), ...(await streetsAndRooms('test'))];
const sentences = scenes.flatMap(({ things }) => things.map(({ sentence }) => sentence));
const show = (name: string, { wallS, cpuS }: Timing): void =>
  console.log(
    `${name.padEnd(58)}${(1000 * wallS).toFixed(0).padStart(6)} ms, ${(1000 * cpuS).toFixed(0).padStart(6)} ms of CPU`,
  );

await withScratchFolder(async (folder) => {
  const home = locateHome(folder);
  mkdirSync(MODELS, { recursive: true });
  symlinkSync(MODELS, home.models);
  if (process.argv[2] !== 'search') await timeScoring(home);
  await timeSearch(home);
});

async function timeScoring(home: Home): Promise<void> {
  const ten = sentences.slice(0, 10);
  const captioner = await Captioner.open({ home, threads: 1 });
  // Each call gets a photograph of its own, so that none finds its views already encoded.
  const sightOf = (at: number) => [lookingAt(scenes[at]!.picture, scenes[at]!.things[0])];
  const oneByOne = (photoOf: (at: number) => number) => async () => {
    for (const [at, text] of ten.entries()) await captioner.rank(sightOf(photoOf(at)), [text]);
  };
  await captioner.rank(sightOf(11), ['A warm-up']);
  const together = await timed(() => captioner.rank(sightOf(10), ten));
  const apart = await timed(oneByOne((at) => at));
  const encodedTogether = await timed(() => captioner.rank(sightOf(10), ten));
  const encodedApart = await timed(oneByOne(() => 10));
  await captioner.close();
  show('Ten candidates together, on one thread', together);
  show('Each scored separately', apart);
  console.log(
    `  together takes ${(together.cpuS / apart.cpuS).toFixed(2)} of the CPU time (target: 0.5 or less)`,
  );
  show('Together, with the views already encoded', encodedTogether);
  show('Separately, with the views already encoded', encodedApart);
}

/** The moments are synthetic: real sentence vectors with noise added. A search costs the same whatever they hold. */
async function timeSearch(home: Home): Promise<void> {
  const embedder = await openEmbedder({ home });
  const vectors = await embedder.embed(sentences);
  await embedder.close();
  const about = {
    participant: 'P1',
    engineVersion: ENGINE_VERSION,
    seed: 1,
    policy: 'adaptive',
    modelHash: '',
  };
  const writer = new SessionWriter(home, { startedAt: new Date().toISOString(), ...about });
  writer.finish();
  const random = seededRandom(1);
  const store = new CaptionStore(home, { create: true });
  const clip = { part: 0, clipId: 'clip', topic: 'topic', title: 'title', hash: '0'.repeat(32), frame: 0 };
  store.consistently(() => {
    for (const session of range(SESSIONS)) {
      const id = `20200101-000000-${String(session).padStart(4, '0')}`;
      copyFileSync(sessionPath(writer.id, home), sessionPath(id, home));
      const picks = range(MOMENTS_EACH).map(() => Math.floor(random.uniform() * sentences.length));
      const moments = picks.map((pick, at) => ({
        ...{ ...clip, segmentIndex: at, timeS: at, fromS: at, toS: at + 1 },
        ...{ text: sentences[pick]!, score: 0, support: 1, supported: true, recipe: '' },
      }));
      const noisy = picks.map((pick) =>
        vectors[pick]!.map((value) => value + 0.02 * (random.uniform() - 0.5)),
      );
      store.put(id, 0, moments, embedder.name, noisy);
    }
  });
  store.close();

  const search = new MomentSearch({ home });
  show('The first search, with loading the model', await timed(() => search.find('tiger in the snow')));
  const timings: Timing[] = [];
  for (const text of sentences.slice(0, SEARCHES)) timings.push(await timed(() => search.find(text)));
  await search.close();
  const middle = (key: keyof Timing): number => median(timings, (timing) => timing[key])!;
  show(`A search of ${SESSIONS * MOMENTS_EACH} moments, median (target: 100 ms)`, {
    wallS: middle('wallS'),
    cpuS: middle('cpuS'),
  });
  show('fovea search, with start-up', timedFovea('search', 'tiger in the snow', '--home', home.root));
}
