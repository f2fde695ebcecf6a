import { io, type Socket } from 'socket.io-client';
import type { Consent, FromViewer, PlayerReport, Timeline, ToViewer } from '../server/messages.js';
import { StationClock } from './station-clock.js';

const STORAGE_KEY = 'fovea-viewing';
const CLOCK_EVERY_MS = 20_000;
/** After a longer break, the person at the screen may not be the one who agreed. */
const CONSENT_OUTLASTS_MS = 120_000;

interface Viewing {
  key: string;
  consent: Consent;
  disclosure: string;
  seenAtMs: number;
}

export interface ConnectionListeners {
  onJoined(timeline: Timeline): void;
  onLeft(notice: string): void;
}

/** This page's claim on the station's stream, which outlives a reload, a dropped socket and a server restart. */
export class Connection {
  readonly socket: Socket<ToViewer, FromViewer> = io({
    transports: ['websocket'],
    reconnectionDelay: 250,
    reconnectionDelayMax: 1000,
  });
  readonly clock = new StationClock(() => this.socket.emitWithAck('clock'));
  joined = false;
  private viewing: Viewing | null = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null');
  private disclosure = '';

  constructor(private readonly listeners: ConnectionListeners) {
    // A request that the socket drops is made again when it reconnects.
    const ignoreDrop = (): void => {};
    this.socket.on('connect', () => this.rejoin().catch(ignoreDrop));
    this.socket.on('disconnect', () => {
      if (this.joined) this.remember(this.viewing);
      this.joined = false;
    });
    this.socket.on('replaced', () => this.leave('The stream has moved to another window.'));
    this.socket.on('state', ({ session, disclosure }) => {
      this.disclosure = disclosure;
      if (this.joined && !session) this.leave('That viewing has ended. Thank you.');
    });
    addEventListener('pagehide', () => this.joined && this.remember(this.viewing));
    setInterval(() => this.socket.connected && this.clock.sync().catch(ignoreDrop), CLOCK_EVERY_MS);
  }

  /** Whether someone has agreed to watch, even if the server is away just now. */
  get isViewing(): boolean {
    return this.viewing !== null;
  }

  async begin(consent: Consent): Promise<void> {
    await this.clock.sync();
    const timeline = await this.socket.emitWithAck('begin', consent);
    const { disclosure } = this;
    this.remember({ key: timeline.key, consent: { ...consent, setUp: false }, disclosure, seenAtMs: 0 });
    this.join(timeline);
  }

  report(report: PlayerReport): void {
    if (this.joined) this.socket.emit('report', report);
  }

  private async rejoin(): Promise<void> {
    await this.clock.sync();
    if (!this.viewing) return;
    const { key, consent, disclosure, seenAtMs } = this.viewing;
    const answer = await this.socket.emitWithAck('resume', key);
    if (typeof answer === 'object') return this.join(answer);
    const stillAgreed = Date.now() - seenAtMs < CONSENT_OUTLASTS_MS && disclosure === this.disclosure;
    if (answer === 'unknown' && stillAgreed) return this.begin(consent);
    this.leave('That viewing has ended.');
  }

  private join(timeline: Timeline): void {
    this.joined = true;
    this.listeners.onJoined(timeline);
  }

  private leave(notice: string): void {
    this.joined = false;
    this.remember(null);
    this.listeners.onLeft(notice);
  }

  private remember(viewing: Viewing | null): void {
    this.viewing = viewing && { ...viewing, seenAtMs: Date.now() };
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(this.viewing));
  }
}
