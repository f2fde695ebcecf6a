// How often the report names a winner, in simulated studies of two cuts. See docs/reports.md.
import { rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { mean, median } from 'simple-statistics';
import { parseSeed, numberFrom } from '../../src/cli/command.js';
import { seededRandom } from '../../src/math/random.js';
import { digestSession } from '../../src/study/digest.js';
import { findingsOf } from '../../src/study/findings.js';
import { headlineOf } from '../../src/study/report/verdict-words.js';
import { Scenery } from '../../src/study/scenery.js';
import { selectSessions } from '../../src/study/selection.js';
import { QUESTION, recordSession, saveStudy, viewerLiking } from '../../test/support/studies.js';
import { prepareStage } from './stage.js';

const STUDIES = 1000;
const VIEWERS = 12;

/** Unlike the built-in viewers and the engine: a pupil that is linear in light, with hardly any noise. */
function quietViewer(seed, mmPerWhite) {
  const random = seededRandom(seed, 5);
  let pupilMm = 4;
  return {
    watch({ luminance }) {
      pupilMm += (5.5 + mmPerWhite * luminance - pupilMm) / 40;
      return { x: 0.5, y: 0.5, pupilMm: pupilMm + 0.05 * random.normal(), confidence: 1 };
    },
  };
}

/** `gap` is how much more the bright cut is liked. `pool` is how many sessions the studies are drawn from. */
const SCENARIOS = {
  equal: { pool: 1200 },
  'gap-0.5': { pool: 240, gap: 0.5 },
  'gap-1': { pool: 240, gap: 1 },
  'gap-1.2': { pool: 240, gap: 1.2 },
  'gap-1.4': { pool: 240, gap: 1.4 },
  'weak-reflex': { pool: 160, lightGain: 0.55 },
  'strong-reflex': { pool: 160, lightGain: 1.7 },
  'pupil-only': { pool: 160, signals: 'pupil' },
  'pupil-only-strong': { pool: 160, signals: 'pupil', lightGain: 1.7 },
  'no-greys-strong': { pool: 160, greys: false, lightGain: 1.7 },
  'quiet-linear': { pool: 48, viewer: (seed) => quietViewer(seed, -4) },
  'quiet-no-reflex': { pool: 48, viewer: (seed) => quietViewer(seed, 0) },
};

const options = new Command('bench/reports/winners.ts')
  .addOption(
    new Option('--only <scenarios...>', 'what to measure').choices([...Object.keys(SCENARIOS), 'ratings']),
  )
  .option('--seed <n>', 'the first seed; tune from 1000000 up', parseSeed, 0)
  .option('--scale <n>', 'multiplies the pools', numberFrom(0.01, 100), 1)
  .option('--home <folder>', 'where the clips are ingested', join(tmpdir(), 'fovea-bench-reports'))
  .parse()
  .opts();

const stage = await prepareStage(options.home);
const home = { ...stage.home, sessions: join(stage.home.root, 'pool') };
const study = saveStudy(home, 'study-pool', { clips: stage.cuts, questions: [QUESTION] });
const [bright, dark] = study.clips;
const scenery = new Scenery(home);

/** Real sessions, through the engine, the log and the report's own reading of it. */
async function poolOf({ pool, gap = 0, lightGain, viewer, ...rest }, firstSeed) {
  const digests = [];
  for (let index = 0; index < Math.max(VIEWERS, pool * options.scale); index++) {
    const seed = firstSeed + index;
    const eyes = viewer?.(seed) ?? viewerLiking(seed, { [bright.id]: gap }, { lightGain });
    const id = await recordSession(home, { ...rest, study, seed, viewer: eyes, library: scenery.library });
    digests.push(digestSession(selectSessions([id], home).sessions[0], home, scenery));
    rmSync(home.sessions, { recursive: true });
  }
  return digests;
}

/** Six different viewers in each order. */
function judgeStudies(name, pool, prepare = (digest) => digest) {
  const random = seededRandom(options.seed, 1);
  const orders = [0, 1].map((order) => pool.filter(({ session }) => session.study.order === order));
  const outcomes = Array.from({ length: STUDIES }, () => {
    const digests = orders.flatMap((digests) => random.shuffle(digests).slice(0, VIEWERS / 2));
    return headlineOf(
      findingsOf(
        digests.map((digest) => prepare(digest, random)),
        study,
      ),
    );
  });
  const share = ({ title }) =>
    `${((100 * outcomes.filter(({ winner }) => winner === title).length) / STUDIES).toFixed(1)}%`;
  const more = median(outcomes.map(({ winner, moreViewers }) => (winner ? 0 : (moreViewers ?? 1001))));
  return `${name.padEnd(18)} by ${outcomes[0].basis}: bright wins ${share(bright)}, dark wins ${share(dark)}; median more viewers ${more}`;
}

/** What the whole pool says: a lasting error would show here. */
function describePool(pool) {
  const { deciding, panels } = findingsOf(pool, study);
  const { standings, leads } = deciding.verdict;
  const { gap, lightAllowance } = leads[0];
  const light = ({ id }) =>
    mean(
      panels[0].members[0].showings
        .filter(({ clip }) => clip.id === id)
        .map((one) => one.total().luminance / one.total().shownSteps),
    );
  return `pool ${pool.length}: ${standings[0].name} +${gap.mean.toFixed(3)} ± ${gap.standardError.toFixed(3)}, allowance ${lightAllowance.toFixed(3)}, luminance ${light(bright).toFixed(3)} and ${light(dark).toFixed(3)}`;
}

const isWanted = (name) => !options.only || options.only.includes(name);
for (const [index, [name, scenario]] of Object.entries(SCENARIOS).entries()) {
  if (!isWanted(name)) continue;
  const pool = await poolOf(scenario, options.seed + 10_000 * index);
  console.log(`${judgeStudies(name, pool)}\n${''.padEnd(19)}${describePool(pool)}`);
}

// Without a tracker. Each viewer has a leniency (SD 0.8), each answer noise (SD 0.9), and the second video gains 0.3.
const unseen = isWanted('ratings')
  ? await poolOf({ pool: 0, signals: 'gaze', source: 'pointer', greys: false }, options.seed)
  : [];
for (const gap of unseen.length > 0 ? [0, 1, 1.2, 1.3] : []) {
  const rate = (digest, random) => {
    const leniency = 4 + 0.8 * random.normal();
    const notes = digest.outline.played.slice(0, 2).map(({ cut: { segment } }, place) => {
      const liking =
        leniency + 0.3 * place + (segment.clipId === bright.id ? gap / 2 : -gap / 2) + 0.9 * random.normal();
      return {
        kind: 'rating',
        question: 0,
        clipId: segment.clipId,
        value: Math.min(7, Math.max(1, Math.round(liking))),
      };
    });
    return { ...digest, notes };
  };
  console.log(judgeStudies(`ratings, gap ${gap}`, unseen, rate));
}
const { user, system } = process.cpuUsage();
console.log(`${((user + system) / 1e6).toFixed(0)} CPU s, ${process.uptime().toFixed(0)} s`);
