import { type ChildProcess, fork } from 'node:child_process';
import { loaderFlags } from './loader-flags.js';
import { lowerPriority } from './priority.js';

type Reply<Answer> = { answer: Answer } | { error: string };

/** A child process that answers one question at a time. Its script calls `answer`. */
export class Child<Question extends object, Answer> {
  private readonly process: ChildProcess;
  private readonly ended: Promise<void>;
  private whyEnded: string | null = null;
  private onReply: ((reply: Reply<Answer>) => void) | null = null;

  constructor(script: URL) {
    // A user's module may print, and stdout must stay one document.
    this.process = fork(script, { execArgv: loaderFlags(), stdio: ['ignore', 2, 2, 'ipc'] });
    this.process.on('message', (reply: Reply<Answer>) => this.onReply?.(reply));
    this.ended = new Promise<string>((resolve) => {
      this.process.on('error', ({ message }) => resolve(message));
      this.process.on('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
    }).then((cause) => {
      this.whyEnded = `A child process ended early (${cause}).`;
      this.onReply?.({ error: this.whyEnded });
    });
  }

  async ask(question: Question): Promise<Answer> {
    if (this.whyEnded) throw new Error(this.whyEnded);
    const reply = await new Promise<Reply<Answer>>((resolve) => {
      this.onReply = resolve;
      this.process.send(question);
    });
    if ('error' in reply) throw new Error(reply.error);
    return reply.answer;
  }

  /** Makes way for a playing stream. */
  lowerPriority(): void {
    const { pid } = this.process;
    if (pid) lowerPriority(pid);
  }

  async stop(): Promise<void> {
    this.process.kill();
    await this.ended;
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
