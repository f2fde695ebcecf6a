import type { Home } from '../../files/home.js';
import { Child } from '../../files/child.js';
import type { Job, JobArguments, JobName, JobResult, Outcome } from './jobs.js';

const IDLE_MS = 300_000;

/** Runs jobs in turn in a child process, so that none can stall or crash a live stream. */
export class Worker {
  private child: Child<Job, Outcome> | null = null;
  private turn: Promise<unknown> = Promise.resolve();
  private idleTimer?: NodeJS.Timeout;
  private stopped = Promise.resolve();
  private closed = false;

  constructor(private readonly home: Home) {}

  async run<Name extends JobName>(
    name: Name,
    values: JobArguments<Name>,
    signal?: AbortSignal,
  ): Promise<JobResult<Name>> {
    return JSON.parse(await this.runToJson(name, values, signal));
  }

  /** For an answer that is only passed on, and need not be parsed. A job whose signal fires before its turn is dropped. */
  runToJson<Name extends JobName>(
    name: Name,
    values: JobArguments<Name>,
    signal?: AbortSignal,
  ): Promise<string> {
    const result = this.turn.then(() => {
      signal?.throwIfAborted();
      return this.ask({ home: this.home, name, values });
    });
    this.turn = result.catch(() => {});
    return result;
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.stopChild();
  }

  private async ask(job: Job): Promise<string> {
    if (this.closed) throw new Error('The work was stopped.');
    clearTimeout(this.idleTimer);
    if (!this.child) {
      this.child = new Child(new URL('./worker-main.js', import.meta.url));
      this.child.lowerPriority();
    }
    const outcome = await this.child.ask(job).catch(async (death: unknown) => {
      await this.stopChild();
      throw death;
    });
    this.idleTimer = setTimeout(() => void this.stopChild(), IDLE_MS).unref();
    if ('failure' in outcome) throw new Error(outcome.failure);
    return outcome.json;
  }

  private async stopChild(): Promise<void> {
    const { child } = this;
    this.child = null;
    await (this.stopped = child?.stop() ?? this.stopped);
  }
}

/** For a long job: a child of its own, which stops when the job is no longer wanted. */
export async function runAlone<Name extends JobName>(
  home: Home,
  name: Name,
  values: JobArguments<Name>,
  signal?: AbortSignal,
): Promise<JobResult<Name>> {
  const worker = new Worker(home);
  signal?.addEventListener('abort', () => void worker.close());
  return worker.run(name, values, signal).finally(() => worker.close());
}
