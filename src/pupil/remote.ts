// Pupil Remote is a ZeroMQ REP socket that takes text requests. It matches most on their first letter, and
// `T` sets its clock, so only the fixed requests below are ever sent.
import { encode } from '@msgpack/msgpack';
import { Request } from 'zeromq';
import type { Fields } from './messages.js';

export const DEFAULT_PUPIL_PORT = 50020;

export function tcpEndpoint(host: string, port: number): string {
  return `tcp://${host.includes(':') && !host.startsWith('[') ? `[${host}]` : host}:${port}`;
}

export class PupilRemote {
  private socket: Request | null = null;
  /** A REQ socket takes one request at a time. */
  private turn: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(
    private readonly host: string,
    private readonly port: number,
    private readonly timeoutMs: number,
  ) {}

  /** Null if there is no answer in time. */
  ask(request: 'SUB_PORT' | 'v'): Promise<string | null> {
    return this.inTurn(() => this.exchange([request]));
  }

  /** Pupil's time, between two readings of a local clock. */
  readClock(clockS: () => number): Promise<{ sentS: number; pupilS: number; receivedS: number } | null> {
    return this.inTurn(async () => {
      const sentS = clockS();
      const pupilS = parseFloat((await this.exchange(['t'])) ?? '');
      return Number.isFinite(pupilS) ? { sentS, pupilS, receivedS: clockS() } : null;
    });
  }

  /** Publishes through Remote, since a new PUB socket loses its first messages. True means only "queued". */
  async publish(topic: string, fields: Fields): Promise<boolean> {
    const payload = encode({ ...fields, topic }, { ignoreUndefined: true });
    return (await this.inTurn(() => this.exchange([topic, payload]))) !== null;
  }

  notify(subject: string, fields: Fields = {}): Promise<boolean> {
    return this.publish(`notify.${subject}`, { ...fields, subject });
  }

  close(): void {
    this.isClosed = true;
    this.socket?.close();
  }

  private inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.turn.then(task);
    this.turn = result.catch(() => {});
    return result;
  }

  private async exchange(frames: (string | Uint8Array)[]): Promise<string | null> {
    if (this.isClosed) return null;
    try {
      if (!this.socket) {
        const { timeoutMs, host } = this;
        this.socket = new Request({
          linger: 0,
          sendTimeout: timeoutMs,
          receiveTimeout: timeoutMs,
          ipv6: host.includes(':'),
        });
        this.socket.connect(tcpEndpoint(host, this.port));
      }
      await this.socket.send(frames);
      return String((await this.socket.receive())[0]);
    } catch {
      // After a timeout a REQ socket waits for that reply for ever, so it is replaced.
      this.socket?.close();
      this.socket = null;
      return null;
    }
  }
}

/** Whether Pupil Capture or Pupil Service answers there in time. */
export async function pupilAnswers(host: string, port: number, timeoutMs: number): Promise<boolean> {
  const remote = new PupilRemote(host, port, timeoutMs);
  const reply = await remote.ask('SUB_PORT');
  remote.close();
  return parsePort(reply) !== null;
}

export function parsePort(reply: string | null): number | null {
  const port = Number(reply);
  return Number.isInteger(port) && port > 0 && port < 65536 ? port : null;
}
