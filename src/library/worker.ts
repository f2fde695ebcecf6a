import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { loaderFlags } from '../files/loader-flags.js';
import { lowerPriority } from '../files/priority.js';
import type { FinderOptions } from '../vision/finder.js';
import type { Conversion } from './convert.js';
import type { LeadInRequest } from './lead-ins.js';

/** A decoder that has reported nothing for this long is stuck. */
const PATIENCE_MS = 10 * 60_000;

export interface Job {
  conversion: Conversion;
  folder: string;
  finder: Omit<FinderOptions, 'onProgress' | 'signal'>;
  leadIn?: LeadInRequest;
}

export type Outcome =
  | { type: 'published'; hash: string; problem: string | null }
  | { type: 'needless' }
  /** After `video` the file need not be tried again. After `disk` and `run`, no other file would do better. */
  | { type: 'failed'; blame: 'video' | 'unknown' | 'disk' | 'run'; reason: string };

export type Report = Outcome | { type: 'progress'; share: number };

/** A child process that is started when first needed, and again after a crash. */
export class Worker {
  private child: ChildProcess | null = null;
  private isLow = false;

  run(job: Job, onProgress: (share: number) => void = () => {}): Promise<Outcome> {
    const child = (this.child ??= this.start());
    return new Promise((resolve) => {
      let lastWords = '';
      const watchdog = setTimeout(() => child.kill('SIGKILL'), PATIENCE_MS);
      const end = (outcome: Outcome): void => {
        clearTimeout(watchdog);
        child.off('message', onReport).off('close', onClose).stderr?.off('data', onWords);
        resolve(outcome);
      };
      const onWords = (text: string): void => void (lastWords = (lastWords + text).slice(-2000));
      const onReport = (report: Report): void => {
        watchdog.refresh();
        if (report.type === 'progress') onProgress(report.share);
        else end(report);
      };
      const onClose = (code: number | null, signal: string | null): void => {
        const cause = /^\w*Error\b.*$/m.exec(lastWords)?.[0] ?? signal ?? `exit code ${code}`;
        const blame = signal === 'SIGXFSZ' ? 'disk' : 'unknown';
        end({ type: 'failed', blame, reason: `the decoder crashed (${cause})` });
      };
      child.on('message', onReport).on('close', onClose).stderr?.on('data', onWords);
      child.send(job);
    });
  }

  /** Makes way for a playing stream. Call it between jobs: on Linux only a new child's threads all inherit it. */
  async lowerPriority(): Promise<void> {
    if (!this.isLow) await this.stop();
    this.isLow = true;
  }

  async stop(): Promise<void> {
    const { child } = this;
    if (child?.kill('SIGKILL')) await once(child, 'close');
  }

  private start(): ChildProcess {
    const child = fork(new URL('./worker-main.js', import.meta.url), {
      execArgv: loaderFlags(),
      stdio: ['ignore', 'ignore', process.env.FOVEA_DEBUG ? 'inherit' : 'pipe', 'ipc'],
    });
    child.stderr?.setEncoding('utf8').resume();
    // A failure to start or to send is followed by `close`, which reports it.
    child.on('error', () => {}).on('exit', () => (this.child = null));
    if (this.isLow && child.pid) lowerPriority(child.pid);
    return child;
  }
}
