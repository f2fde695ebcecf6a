import type { HoldReason, StationAction, ViewerState } from '../server/messages.js';
import { Connection } from './connection.js';
import { Controls, enterFullScreen } from './controls.js';
import { byId, say } from './elements.js';
import { renderEndScreen } from './end-screen.js';
import { layOut } from './layout.js';
import { Playback } from './playback.js';
import { followPointer } from './pointer.js';
import { RatingScreen } from './rating-screen.js';
import { SetupScreen } from './setup-screen.js';
import { StartScreen } from './start-screen.js';
import { browserCanPlay } from './stream-video.js';

const EXPLAIN_WAIT_AFTER_MS = 1000;

/** The viewer's page. */
class Player {
  private readonly connection = new Connection({
    onJoined: (timeline) => {
      this.playback.join(timeline);
      this.resetPointer();
      this.fitWindow();
      this.controls.wake();
      this.render();
    },
    onLeft: (notice) => {
      this.playback.leave();
      this.controls.setPaused(false);
      this.startNotice = notice;
      this.render();
    },
  });
  private readonly playback: Playback = new Playback(document.querySelector('video')!, this.connection, {
    onUnsupported: showUnsupported,
    onCut: ({ hash }) =>
      void this.playback.stream.store.describe(hash).then(
        ({ credit }) => this.controls.showCredit(credit),
        () => this.controls.showCredit(null),
      ),
  });
  private readonly controls = new Controls(this.playback.video, (action) => {
    this.act(action);
    this.render();
  });
  private readonly startScreen = new StartScreen((consent) => {
    enterFullScreen();
    void this.connection.begin(consent);
    this.render();
  });
  private readonly setupScreen = new SetupScreen(
    (action) => this.act(action),
    (luminance) => {
      const clockS = this.connection.clock.at();
      this.connection.report(
        luminance === null ? { type: 'hold', clockS, reason: 'set-up' } : { type: 'flat', clockS, luminance },
      );
    },
  );
  private readonly ratingScreen = new RatingScreen((report) => this.connection.report(report));
  private readonly resetPointer = followPointer((report) => this.connection.report(report));
  private state: ViewerState | null = null;
  private startNotice: string | null = null;

  start(): void {
    const { socket } = this.connection;
    const { stream } = this.playback;
    socket.on('state', (state) => this.receive(state));
    socket.on('disconnect', () => this.render());
    socket.on('connect_error', () => this.render());
    socket.on('segment', (segment) => this.connection.joined && stream.add(segment));
    socket.on('prefetch', ({ hash, frame }) => void stream.store.prefetch(hash, frame));
    byId('ready').onclick = () => socket.emit('ready');
    byId('start').hidden = this.connection.isViewing;

    document.addEventListener('visibilitychange', () => this.render());
    addEventListener('resize', () => this.fitWindow());
    setInterval(() => say('notice', this.notice()), EXPLAIN_WAIT_AFTER_MS / 2);
    this.fitWindow();
  }

  private receive(state: ViewerState): void {
    const before = this.state;
    this.state = state;
    if (state.stream.source !== before?.stream.source) this.fitWindow();
    // Only a change counts, so that a pause made while the server was away stands.
    const { session } = state;
    if (session && this.connection.isViewing && session.paused !== (before?.session?.paused ?? false))
      this.controls.setPaused(session.paused);
    this.render();
  }

  private render(): void {
    const { isViewing, joined, socket } = this.connection;
    const state = socket.connected ? this.state : null;
    const session = isViewing ? (this.state?.session ?? null) : null;
    const last = isViewing ? null : (state?.last ?? null);
    this.startScreen.render(!isViewing && !last, state, this.startNotice);
    renderEndScreen(last);
    this.controls.render(session && !session.question ? this.state : null);
    this.setupScreen.render(isViewing && !document.hidden ? this.state : null);
    this.ratingScreen.render(session?.question ?? null);
    say('notice', this.notice());
    // Until the station has said where to stop and whether set-up comes first, nothing plays.
    if (session && session.key === this.connection.key)
      this.playback.run(this.reasonToHold(), session.stopAtS);
    else if (isViewing && !joined && this.reasonToHold()) this.playback.video.pause();
  }

  private reasonToHold(): HoldReason | null {
    if (document.hidden) return 'hidden';
    if (this.state?.setup) return 'set-up';
    if (this.state?.session?.question) return 'rating';
    return this.controls.paused ? 'paused' : null;
  }

  private notice(): string | null {
    const { state, connection, playback } = this;
    if (!connection.isViewing || state?.setup || state?.session?.held === 'rating') return null;
    if (this.controls.paused) return 'Paused';
    if (performance.now() - playback.lastFrameMs < EXPLAIN_WAIT_AFTER_MS)
      return playback.video.muted ? 'Click for sound' : null;
    if (!connection.socket.connected) return 'Fovea is not answering. The stream goes on when it is back.';
    return (
      state?.library.busyWith ??
      (state?.library.clipCount === 0 ? state.alarms.join(' ') || 'There is nothing to play.' : 'Loading…')
    );
  }

  private act(action: StationAction): void {
    if (action.name === 'hand-back') this.resetPointer();
    if (this.connection.joined) this.connection.socket.emit('action', action);
  }

  private fitWindow(): void {
    const pictureWidthPx = layOut(this.state?.stream.source === 'pupil');
    this.connection.report({ type: 'layout', pictureShare: Math.min(1, pictureWidthPx / screen.width) });
  }
}

function showUnsupported(): void {
  byId('unsupported').hidden = false;
}

if (browserCanPlay()) {
  new Player().start();
} else {
  byId('start').hidden = true;
  showUnsupported();
}
