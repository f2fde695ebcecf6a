import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import type { Home } from '../../files/home.js';
import { pupilAnswers } from '../../pupil/remote.js';
import { namesSession } from '../../session/catalogue.js';
import { importDefault } from '../../simulation/user-module.js';
import { loadViewer } from '../../simulation/viewers.js';
import { openGaze } from '../../recordings/open-gaze.js';
import { CustomSource, type Tracker } from './custom.js';
import { PointerSource } from './pointer.js';
import { RecordedSource } from './recorded.js';
import { SimulatedSource } from './simulated.js';
import type { LiveSource } from './source.js';
import type { TrackerAddress } from '../station-spec.js';

const DEMO_VIEWER = 'dolphin-lover';
const ASK_TRACKER_MS = 250;
const MODULE_NAME = /\.[cm]?[jt]s$/;

export interface SourceOptions {
  home: Home;
  /** `pupil`, `pointer`, `simulated`, a recording, or a tracker or its module. By default Pupil Core if it answers. */
  source?: string | Tracker;
  pupil: TrackerAddress;
  surface?: string;
  /** A built-in simulated viewer, or the path of a viewer module. */
  viewer?: string;
}

/** The source to start with. The station opens the tracker itself. */
export async function chooseSource(options: SourceOptions, isDemo: boolean): Promise<LiveSource | 'tracker'> {
  const { source, home, surface, viewer = DEMO_VIEWER } = options;
  if (typeof source === 'object') return new CustomSource(source);
  const name = source?.toLowerCase() ?? (await defaultSource(options, isDemo));
  if (name === 'pupil') return 'tracker';
  if (name === 'pointer') return new PointerSource();
  if (name === 'simulated') return new SimulatedSource(await loadViewer(viewer), basename(viewer), !source);
  if (!existsSync(source!) && !namesSession(source!)) {
    throw new Error(
      `There is no source "${source}". Give pupil, pointer, simulated, a session id, or the path of a recording or a tracker module.`,
    );
  }
  if (MODULE_NAME.test(name)) return new CustomSource((await importDefault(source!, 'tracker')) as Tracker);
  return new RecordedSource(await openGaze(source!, home, { surface }), basename(source!));
}

export function trackerAnswers({ host, port }: TrackerAddress): Promise<boolean> {
  return pupilAnswers(host, port, ASK_TRACKER_MS);
}

async function defaultSource({ viewer, pupil }: SourceOptions, isDemo: boolean): Promise<string> {
  if (viewer) return 'simulated';
  if (await trackerAnswers(pupil)) return 'pupil';
  return isDemo ? 'simulated' : 'pointer';
}
