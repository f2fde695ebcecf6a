import { rmSync } from 'node:fs';
import { ENGINE_VERSION } from '../engine/engine.js';
import type { Home } from '../files/home.js';
import type { Clip } from '../fvid/footage.js';
import { POLICY_NAMES } from '../queue/policy.js';
import { checkSettings, DEFAULT_SETTINGS, type Settings } from '../queue/settings.js';
import { sessionPath } from '../session/catalogue.js';
import { SessionWriter } from '../session/writer.js';
import { ModelViewer } from '../simulation/model-viewer.js';
import type { Signals } from '../simulation/watcher.js';
import { loadPolicy } from './load-policy.js';
import { runTrials } from './pool.js';
import { ORACLE, Simulator, type Trial, type TrialResult } from './simulator.js';
import { type PolicySummary, summarisePolicy } from './summary.js';

const MOST_MINUTES = 24 * 60;
/** Over all sessions, since each cut is kept until the end. */
const MOST_SIMULATED_HOURS = 5000;

export interface SimulateOptions {
  home: Home;
  clips: Clip[];
  /** A built-in viewer or a module's path. Default: `one-favourite`. */
  viewer?: string;
  /** As for `--policy`, or `oracle`. Default: `adaptive`, and with several seeds `random` and `classic` too. */
  policies?: string[];
  /** Default: 10. */
  minutes?: number;
  /** The first seed, 0 by default, and how many, 1 by default. */
  seed?: number;
  seeds?: number;
  signals?: Signals;
  brightnessSequence?: boolean;
  settings?: Partial<Settings>;
  model?: string;
  /** Store a lone session in the home, as a live one is. */
  record?: boolean;
  jobs?: number;
  signal?: AbortSignal;
  onProgress?(share: number): void;
}

export interface SimulationReport {
  simulated: true;
  viewer: string;
  minutes: number;
  seed: number;
  seeds: number;
  topics: string[];
  clipCount: number;
  /** Null unless it was recorded. */
  sessionId: string | null;
  policies: PolicySummary[];
}

/** Runs every policy on every seed. A comparison also runs `random` and, for a built-in viewer, the oracle. */
export async function simulate(options: SimulateOptions): Promise<SimulationReport> {
  const { home, clips, model, viewer = 'one-favourite', minutes = 10, seed = 0, seeds = 1 } = options;
  const { signals, brightnessSequence, settings, onProgress } = options;
  if (clips.length === 0) throw new Error('There is no clip to simulate with.');
  if (!(minutes > 0 && minutes <= MOST_MINUTES))
    throw new RangeError(`minutes must be above 0 and at most ${MOST_MINUTES}.`);
  if (!Number.isInteger(seeds) || seeds < 1) throw new RangeError('seeds must be a whole number from 1 up.');
  checkSettings({ ...DEFAULT_SETTINGS, ...settings });

  const stage = { home, clips, model };
  const simulator = new Simulator(stage);
  const hasOracle = (await simulator.viewerOf({ viewer, seed })) instanceof ModelViewer;
  const asked = (options.policies ?? (seeds > 1 ? ['adaptive', 'classic'] : ['adaptive'])).map(plainName);
  const isComparison = seeds > 1 || asked.length > 1;
  const policies = [
    ...new Set([...asked, ...(isComparison ? ['random', ...(hasOracle ? [ORACLE] : [])] : [])]),
  ];
  for (const policy of policies) if (policy !== ORACLE) await loadPolicy(policy, home);
  const hours = (policies.length * seeds * minutes) / 60;
  if (hours > MOST_SIMULATED_HOURS) {
    throw new RangeError(
      `That is ${Math.round(hours)} hours of viewing, and one run can simulate ${MOST_SIMULATED_HOURS}. Use fewer seeds, minutes or policies.`,
    );
  }

  // Seed by seed, so that a faulty policy shows at once and progress is even.
  const trials = Array.from({ length: seeds }, (_, index) =>
    policies.map((policy): Trial => ({
      seed: seed + index,
      viewer,
      policy,
      durationS: 60 * minutes,
      signals,
      brightnessSequence,
      settings,
    })),
  ).flat();
  let done = 0;
  const recorded =
    options.record && !isComparison && policies[0] !== ORACLE
      ? await record(simulator, trials[0]!, home)
      : null;
  const results = recorded
    ? [recorded.result]
    : await runTrials(stage, trials, {
        jobs: options.jobs,
        signal: options.signal,
        onResult: () => onProgress?.(++done / trials.length),
      });

  const byPolicy = new Map(
    policies.map((policy) => [policy, results.filter((_, index) => trials[index]!.policy === policy)]),
  );
  const baselines = { random: byPolicy.get('random'), oracle: byPolicy.get(ORACLE) };
  return {
    simulated: true,
    ...{ viewer, minutes, seed, seeds, topics: simulator.topics, clipCount: clips.length },
    sessionId: recorded?.sessionId ?? null,
    policies: [...byPolicy].map(([policy, own]) => summarisePolicy(policy, own, baselines, simulator.topics)),
  };
}

/** A built-in name in any letter case is that name. A path is left as it is. */
function plainName(policy: string): string {
  return [...POLICY_NAMES, ORACLE].find((name) => name === policy.trim().toLowerCase()) ?? policy;
}

async function record(
  simulator: Simulator,
  trial: Trial,
  home: Home,
): Promise<{ sessionId: string; result: TrialResult }> {
  const { settings } = await loadPolicy(trial.policy, home);
  const writer = new SessionWriter(home, {
    startedAt: new Date().toISOString(),
    participant: null,
    engineVersion: ENGINE_VERSION,
    seed: trial.seed,
    policy: settings.policy!,
    modelHash: (await simulator.openForecaster()).hash,
  });
  try {
    writer.note({ kind: 'source', source: `simulated viewer ${trial.viewer}` });
    const result = await simulator.run(trial, (input, outputs) => writer.log(input, outputs));
    writer.finish();
    return { sessionId: writer.id, result };
  } catch (error) {
    // A session that a faulty module cut short is of no use to anyone.
    writer.close();
    rmSync(sessionPath(writer.id, home), { force: true });
    throw error;
  } finally {
    await simulator.close();
  }
}
