// Sessions of a study as the server records them, but by simulated viewers and without a screen.
import { writeJsonFile } from '../../src/files/json-file.js';
import { ENGINE_VERSION } from '../../src/engine/engine.js';
import { BRIGHTNESS_SEQUENCE } from '../../src/interest/brightness-sequence.js';
import { Library } from '../../src/library/library.js';
import { bareClip } from '../../src/library/summary.js';
import { seededRandom } from '../../src/math/random.js';
import { DEFAULT_SETTINGS } from '../../src/queue/settings.js';
import { SessionWriter } from '../../src/session/writer.js';
import { ModelViewer } from '../../src/simulation/model-viewer.js';
import { drawTiring, TIRING_STYLES } from '../../src/simulation/tiring.js';
import { Watcher } from '../../src/simulation/watcher.js';
import { runHeadless } from '../../src/headless/screen.js';
import { inBalancedOrder } from '../../src/study/assignment.js';
import { STUDY_VERSION, studySchema } from '../../src/study/study.js';

export const QUESTION = {
  text: 'How much did you enjoy it?',
  low: 'Not at all',
  high: 'Very much',
  points: 7,
};
const GREYS_S = BRIGHTNESS_SEQUENCE.reduce((sum, { durationS }) => sum + durationS, 0);
let started = 0;

export function saveStudy(home, id, fields) {
  const usual = {
    version: STUDY_VERSION,
    name: id,
    mode: 'comparison',
    model: null,
    modelHash: '',
    minutes: 1,
    seed: 1,
  };
  const study = studySchema.parse({
    ...usual,
    conditions: [],
    groups: [],
    questions: [],
    ...fields,
    clips: fields.clips.map(bareClip),
  });
  writeJsonFile(`${home.studies}/${id}.json`, study);
  return { id, ...study };
}

/** A built-in viewer whose liking goes by clip id: 0 is ordinary, and 1 a favourite. */
export function viewerLiking(seed, likings = {}, physiology = undefined) {
  let clipId = null;
  const tiring = drawTiring(seededRandom(seed, 77), TIRING_STYLES[seed % TIRING_STYLES.length]);
  const model = new ModelViewer(seed, { taste: () => likings[clipId] ?? 0, tiring }, physiology);
  return { watch: (view) => ((clipId = view.clipId), model.watch(view)) };
}

/**
 * Records one session, and gives its id. Give `study`, or `clips` and `durationS`. `source` is what the stream
 * claims to be; `intercept(input, write)` stands between the engine and the log. `ratings` are notes without a kind.
 */
export async function recordSession(home, options) {
  const {
    study,
    seed = 1,
    order = seed % 2,
    condition = null,
    follows = null,
    participant = `P${seed}`,
    groups = [],
  } = options;
  const {
    clips = study.clips,
    viewer = viewerLiking(seed),
    signals,
    source = 'simulated',
    greys = true,
  } = options;
  const {
    library = new Library(home),
    ratings = [],
    notes = [],
    completed = true,
    forecaster,
    intercept,
  } = options;
  const settings = { ...DEFAULT_SETTINGS, useForecast: Boolean(forecaster), ...options.settings };
  let { durationS = 60 * study?.minutes } = options;
  if (study?.mode === 'comparison') {
    const videos = inBalancedOrder(clips, order, study.seed);
    Object.assign(settings, {
      policy: 'fixed',
      sequence: videos.map(({ id }) => ({ clipId: id, whole: true })),
    });
    const headers = videos.map(({ hash }) => library.footage(hash).header);
    durationS = options.durationS ?? headers.reduce((sum, { frameCount, fps }) => sum + frameCount / fps, 0);
  }
  const writer = new SessionWriter(home, {
    startedAt: new Date(Date.UTC(2030, 0, 1) + 60_000 * started++).toISOString(),
    participant,
    groups,
    ...(study && { study: { id: study.id, condition, order, follows } }),
    engineVersion: ENGINE_VERSION,
    seed,
    policy: settings.policy,
    modelHash: forecaster?.hash ?? 'none',
    ...options.about,
  });
  writer.note({ kind: 'source', source });
  if (source === 'pupil') writer.note({ kind: 'calibrated' });
  const eyes = new Watcher(viewer, signals);
  Object.assign(eyes.info, { source }, options.info);
  await runHeadless({
    seed,
    settings,
    clips: clips.map(bareClip),
    footage: (hash) => library.footage(hash),
    eyes,
    forecaster,
    durationS: durationS + (greys ? GREYS_S : 0),
    brightnessSequence: greys,
    onStep(input, outputs) {
      intercept?.(input, (extra) => writer.log(extra, []));
      writer.log(input, outputs);
    },
  });
  for (const rating of ratings) writer.note({ kind: 'rating', question: 0, clipId: null, ...rating });
  for (const note of notes) writer.note(note);
  if (study && completed) writer.note({ kind: 'completed' });
  writer.finish();
  return writer.id;
}
