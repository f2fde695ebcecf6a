import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { locateHome } from '../../src/files/home.js';
import { sessionIds } from '../../src/session/catalogue.js';
import { MODELS_FOLDER } from '../../test/support/models.js';
import { candidates, captionCases, firstTalk } from './analysis-inputs.js';
import { type Case, CLIPS, MINUTES, ONCE, PEOPLE, SESSIONS, TALKS, VIDEO } from './case.js';
import { withCommons } from './commons.js';
import { type Inputs, PREPARE_TALKS, renderTalks } from './inputs.js';
import { timeCommand } from './measure.js';

type Scale = Pick<Case, 'sizes' | 'unit' | 'isHeavy' | 'jobGrowth'>;
type Maker<Made> = (size: number, inputs: Inputs) => Made | Promise<Made>;

export const PLAY = ['--source', 'simulated', '--detector', 'motion', '--port', 0, '--no-open', '--json'];

/** `name` is typed first, up to any comma, and then what `more` gives. The home is a copy of `from`, or empty. */
function command(
  name: string,
  scale: Scale,
  more: Maker<(string | number | Promise<string>)[]>,
  { from, withModels, readyWhen }: { from?: Maker<string>; withModels?: boolean; readyWhen?: RegExp } = {},
): Case {
  async function run(size: number, inputs: Inputs) {
    const args = [...name.split(',')[0].split(' '), ...(await Promise.all(await more(size, inputs)))];
    const home = inputs.freshHome(await from?.(size, inputs), { withModels });
    return timeCommand([...args, '--home', home], { readyWhen });
  }
  return { name, ...scale, run };
}

const inLibrary = { from: (clips, inputs: Inputs) => inputs.library(clips) };
const inSession = { from: (minutes, inputs: Inputs) => inputs.session(minutes) };
const inSessions = { from: (count, inputs: Inputs) => inputs.sessions(count) };
const withModels = true;
const allSessions = async (count: number, inputs: Inputs) =>
  sessionIds(locateHome(await inputs.sessions(count)));

export const COMMANDS: Case[] = [
  command('play, until it serves', CLIPS, (clips, inputs) => [inputs.footage(clips), ...PLAY], {
    ...inLibrary,
    readyWhen: /}\n/,
  }),
  command('ingest, motion detector', VIDEO, (seconds, inputs) => [
    inputs.film(seconds),
    '--detector',
    'motion',
  ]),
  command(
    'ingest, default detector',
    { ...VIDEO, isHeavy: true },
    (seconds, inputs) => [inputs.film(seconds)],
    { withModels },
  ),
  command('ingest, .fvid files', CLIPS, (clips, inputs) => [inputs.footage(clips), '--detector', 'motion']),
  {
    name: 'fetch, from loopback',
    sizes: [1, 4, 40],
    unit: 'videos',
    run: async (count, inputs) =>
      withCommons(readFileSync(await inputs.film(1)), count, (api) =>
        timeCommand([
          'fetch',
          'tiger',
          '--api',
          api,
          '--count',
          count,
          '--no-ingest',
          '--home',
          inputs.freshHome(),
        ]),
      ),
  },
  command('clips', CLIPS, () => [], inLibrary),
  command('tidy', CLIPS, () => [], inLibrary),
  command('teach', { sizes: [3, 10, 100], unit: 'pictures', isHeavy: true }, (count, inputs) => [
    inputs.pictures(count),
    '--detector',
    MODELS_FOLDER,
  ]),
  command('track', { sizes: [100, 1000, 10_000], unit: 'frames' }, (frames, inputs) => [
    inputs.detections(frames),
    '--out',
    'tracks.txt',
  ]),
  command('inspect, a video', VIDEO, (seconds, inputs) => [inputs.film(seconds)]),
  command('inspect, eyes with a plot', MINUTES, (minutes, inputs) => [
    inputs.gaze(minutes),
    '--plot',
    'eyes.png',
  ]),
  command('events', MINUTES, (minutes, inputs) => [inputs.gaze(minutes), '--out', 'events.csv']),
  command('train, one epoch', { ...PEOPLE, isHeavy: true }, (count, inputs) => [
    inputs.people(count),
    '--max-epochs',
    1,
  ]),
  command('forecast', MINUTES, (minutes, inputs) => [inputs.gaze(minutes), '--out', 'forecast.csv']),
  command('simulate', MINUTES, (minutes) => ['--minutes', minutes], {
    from: (_, inputs) => inputs.library(100),
  }),
  command('simulate, 5 min', CLIPS, () => ['--minutes', 5], inLibrary),
  command('replay', MINUTES, () => ['last'], inSession),
  command('sessions', SESSIONS, () => [], inSessions),
  command('export, tables', MINUTES, () => ['last', '--out', 'tables'], inSession),
  command('export, bundle', MINUTES, () => ['last', '--out', 'session.fovea'], inSession),
  command('export, MP4', MINUTES, () => ['last', '--out', 'stream.mp4'], inSession),
  command('report, one session', MINUTES, () => ['last'], inSession),
  command('report, many', SESSIONS, allSessions, inSessions),
  command(
    'erase',
    SESSIONS,
    async (count, inputs) => [(await allSessions(count, inputs))[0], '--yes'],
    inSessions,
  ),
  command('mock-pupil, until it serves', ONCE, () => ['--port', 0, '--json'], { readyWhen: /}\n/ }),
  command('doctor', CLIPS, () => ['--no-tracker'], inLibrary),

  command('activity draw', { sizes: [0.2, 1, 10], unit: 'min' }, (minutes, inputs) => [inputs.gaze(minutes)]),
  command('activity classify', MINUTES, (minutes, inputs) => [
    inputs.gaze(minutes),
    '--out',
    'activities.csv',
  ]),
  command('activity train', { ...PEOPLE, isHeavy: true }, (count, inputs) => [inputs.people(count)]),
  // Leaving each person out fits as many models as there are people.
  command('activity evaluate', { ...PEOPLE, isHeavy: true, jobGrowth: 2 }, (count, inputs) => [
    inputs.people(count),
  ]),
  command(
    'caption, a picture',
    { sizes: [2, 10, 100], unit: 'candidates' },
    async (count, inputs) => [
      join(await inputs.pictures(3), '0.png'),
      '--gaze',
      inputs.gaze(1),
      '--candidates',
      candidates(count, inputs),
    ],
    { withModels },
  ),
  command('caption, a session', { sizes: [0.1, 0.3, 3], unit: 'min', isHeavy: true }, () => ['last'], {
    ...inSession,
    withModels,
  }),
  command(
    'caption evaluate',
    { sizes: [2, 4, 40], unit: 'cases', isHeavy: true },
    (count, inputs) => [captionCases(count, inputs)],
    { withModels },
  ),
  command('search', SESSIONS, () => ['a dark square'], { ...inSessions, withModels }),
  command('head label', VIDEO, (seconds, inputs) => [inputs.film(seconds), '--fov', 70, '--out', 'head.csv']),
  command('head render', TALKS, (seconds) => [...renderTalks(seconds).slice(2), '--out', 'talks'], {
    withModels,
  }),
  command(
    'head prepare',
    TALKS,
    (seconds, inputs) => [...PREPARE_TALKS.slice(2), inputs.talks(seconds), '--out', 'set'],
    { withModels },
  ),
  command(
    'head train, 20 steps',
    TALKS,
    (seconds, inputs) => [inputs.prepared(seconds), '--steps', 20, '--hold-out', 0, '--out', 'head.onnx'],
    { withModels },
  ),
  command('head evaluate', TALKS, (seconds, inputs) => [inputs.prepared(seconds)], { withModels }),
  command(
    'head predict',
    { ...TALKS, unit: 's of talk' },
    (seconds, inputs) => [firstTalk(seconds, inputs), '--fov', 90, '--out', 'forecast.csv'],
    { withModels },
  ),
];
