import { io, type Socket } from 'socket.io-client';
import type { Consent, FromViewer, PlayerReport, Timeline, ToViewer } from '../server/messages.js';
import { stationName } from './elements.js';
import { StationClock } from './station-clock.js';

const STORAGE_KEY = `fovea-viewing-${stationName}`;
const CLOCK_EVERY_MS = 20_000;
/** After a longer break, the person at the screen may not be the one who agreed. */
const CONSENT_OUTLASTS_MS = 120_000;

interface Viewing {
  /** Null until the station has answered. */
  key: string | null;
  consent: Consent;
  /** What the viewer agreed to. Null in a study, whose sessions are not begun again. */
  terms: string | null;
  seenAtMs: number;
}

export interface ConnectionListeners {
  onJoined(timeline: Timeline): void;
  onLeft(notice: string | null): void;
}

/** This page's claim on the station's stream, which outlives a reload, a dropped socket and a server restart. */
export class Connection {
  readonly socket: Socket<ToViewer, FromViewer> = io(`/viewer/${stationName}`, {
    transports: ['websocket'],
    reconnectionDelay: 250,
    reconnectionDelayMax: 1000,
  });
  readonly clock = new StationClock(() => this.socket.emitWithAck('clock'));
  joined = false;
  private viewing: Viewing | null = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? 'null');
  private terms: string | null = null;

  constructor(private readonly listeners: ConnectionListeners) {
    this.socket.on('connect', () => this.rejoin().catch(ignoreDrop));
    this.socket.on('disconnect', () => {
      if (this.joined) this.remember(this.viewing);
      this.joined = false;
    });
    this.socket.on('replaced', () => this.leave('The stream has moved to another window.'));
    this.socket.on('state', ({ session, disclosure, study }) => {
      this.terms = study ? null : disclosure;
      if (this.joined && !session) this.leave(null);
    });
    addEventListener('pagehide', () => this.joined && this.remember(this.viewing));
    setInterval(() => this.socket.connected && this.clock.sync().catch(ignoreDrop), CLOCK_EVERY_MS);
  }

  /** Whether someone has agreed to watch, even if the server is away just now. */
  get isViewing(): boolean {
    return this.viewing !== null;
  }

  get key(): string | undefined {
    return this.viewing?.key ?? undefined;
  }

  async begin(consent: Consent): Promise<void> {
    const viewing = { key: null, consent: { ...consent, setUp: false }, terms: this.terms, seenAtMs: 0 };
    this.remember(viewing);
    const timeline = await this.socket.emitWithAck('begin', consent).catch(ignoreDrop);
    if (!timeline) return this.leave('The stream could not start.');
    this.remember({ ...viewing, key: timeline.key });
    this.join(timeline);
  }

  report(report: PlayerReport): void {
    if (this.joined) this.socket.emit('report', report);
  }

  private async rejoin(): Promise<void> {
    const { viewing } = this;
    await this.clock.sync();
    if (!viewing || viewing !== this.viewing) return;
    const answer = await this.socket.emitWithAck('resume', viewing.key ?? '');
    if (typeof answer === 'object') return this.join(answer);
    const stillAgreed =
      Date.now() - viewing.seenAtMs < CONSENT_OUTLASTS_MS &&
      viewing.terms !== null &&
      viewing.terms === this.terms;
    if (answer === 'unknown' && stillAgreed) return this.begin(viewing.consent);
    this.leave(answer === 'unknown' ? 'Fovea was restarted, and that viewing has ended.' : null);
  }

  private join(timeline: Timeline): void {
    this.joined = true;
    this.listeners.onJoined(timeline);
  }

  private leave(notice: string | null): void {
    this.joined = false;
    this.remember(null);
    this.listeners.onLeft(notice);
  }

  private remember(viewing: Viewing | null): void {
    this.viewing = viewing && { ...viewing, seenAtMs: Date.now() };
    sessionStorage.setItem(STORAGE_KEY, JSON.stringify(this.viewing));
  }
}

/** A request that the socket drops is made again when it reconnects. */
function ignoreDrop(): void {}
