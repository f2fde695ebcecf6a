import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Child } from '../files/child.js';
import { Simulator, type Stage, type Trial, type TrialResult } from './simulator.js';

/** A process takes about as long to start and warm up as this much viewing takes to simulate. */
const WORTH_A_PROCESS_S = 3600;

export interface PoolOptions {
  /** The most processes to use. Default: one for each core. */
  jobs?: number;
  signal?: AbortSignal;
  onResult?: (trial: Trial, result: TrialResult) => void;
}

/** Runs the trials, in several processes if they are many. The results do not depend on how many. */
export async function runTrials(
  stage: Stage,
  trials: Trial[],
  options: PoolOptions = {},
): Promise<TrialResult[]> {
  const viewingS = trials.reduce((sum, { durationS }) => sum + durationS, 0);
  const jobs = Math.min(
    options.jobs ?? availableParallelism(),
    trials.length,
    Math.ceil(viewingS / WORTH_A_PROCESS_S),
  );
  const results: TrialResult[] = [];
  let next = 0;
  const drain = async (run: (trial: Trial) => Promise<TrialResult>): Promise<void> => {
    while (next < trials.length) {
      options.signal?.throwIfAborted();
      const index = next++;
      results[index] = await run(trials[index]!);
      options.onResult?.(trials[index]!, results[index]);
    }
  };

  if (jobs <= 1) {
    const simulator = new Simulator(stage);
    // The pause lets a progress bar and Ctrl+C through.
    await drain((trial) => setImmediate(trial).then((due) => simulator.run(due))).finally(() =>
      simulator.close(),
    );
    return results;
  }
  const workers = Array.from(
    { length: jobs },
    () => new Child<Stage | Trial, TrialResult | null>(new URL('./pool-worker.js', import.meta.url)),
  );
  try {
    await Promise.all(
      workers.map(async (worker) => {
        await worker.ask(stage);
        await drain(async (trial) => (await worker.ask(trial))!);
      }),
    );
    return results;
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
  }
}
