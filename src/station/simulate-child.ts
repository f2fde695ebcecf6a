import { type ChildProcess, fork } from 'node:child_process';
import { constants, getPriority, setPriority } from 'node:os';
import { loaderFlags } from '../files/loader-flags.js';

type Reply<Answer> = { answer: Answer } | { error: string };

/** A child process that answers one question at a time. Its script calls `answer`. */
export class Child<Question extends object, Answer> {
  private readonly process: ChildProcess;
  private readonly ended: Promise<never>;

  constructor(script: URL) {
    // A user's module may print, and stdout must stay one document.
    this.process = fork(script, { execArgv: loaderFlags(), stdio: ['ignore', 2, 2, 'ipc'] });
    this.ended = new Promise((_resolve, reject) => {
      this.process
        .on('error', reject)
        .on('exit', (code, signal) =>
          reject(new Error(`A child process ended early (${signal ?? `exit code ${code}`}).`)),
        );
    });
    this.ended.catch(() => {});
  }

  async ask(question: Question): Promise<Answer> {
    const replied = new Promise<Reply<Answer>>((resolve) =>
      this.process.once('message', resolve).send(question),
    );
    const reply = await Promise.race([replied, this.ended]);
    if ('error' in reply) throw new Error(reply.error);
    return reply.answer;
  }

  /** Makes way for a playing stream. */
  lowerPriority(): void {
    const { pid } = this.process;
    if (pid) setPriority(pid, Math.max(getPriority(pid), constants.priority.PRIORITY_BELOW_NORMAL));
  }

  async stop(): Promise<void> {
    this.process.kill();
    await this.ended.catch(() => {});
  }
}

export function answer<Question>(respond: (question: Question) => Promise<unknown>): void {
  process.on('disconnect', () => process.exit());
  process.on('message', (question: Question) =>
    respond(question)
      .then(
        (result) => ({ answer: result }),
        (error: Error) => ({ error: error.message }),
      )
      .then((reply) => process.send!(reply)),
  );
}
