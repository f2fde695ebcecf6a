import type { Segment } from '../queue/segment.js';
import type { HoldReason, StationAction, StationState } from '../server/messages.js';
import { Connection } from './connection.js';
import { Controls, enterFullScreen } from './controls.js';
import { byId, say } from './elements.js';
import { layOut } from './layout.js';
import { followPointer } from './pointer.js';
import { SetupScreen } from './setup-screen.js';
import { CutSoftener } from './sound.js';
import { StartScreen } from './start-screen.js';
import { browserCanPlay, StreamVideo } from './stream-video.js';

const REPORT_EVERY_MS = 90;
const EXPLAIN_WAIT_AFTER_MS = 1000;

/** The viewer's page. */
class Player {
  private readonly video = document.querySelector('video')!;
  private readonly connection = new Connection({
    onJoined: (timeline) => {
      this.stream.join(timeline);
      this.held = null;
      this.resetPointer();
      this.fitWindow();
      this.controls.wake();
      this.render();
    },
    onLeft: (notice) => {
      this.stream.leave();
      this.controls.setPaused(false);
      this.startScreen.show(notice);
      this.render();
    },
  });
  private readonly stream = new StreamVideo(this.video, {
    onFrame: (segment, frame, displayMs) => this.onFrame(segment, frame, displayMs),
    onBroken: (segmentIndex) => this.connection.report({ type: 'unplayable', segmentIndex }),
    onUnsupported: showUnsupported,
  });
  private readonly softener = new CutSoftener(this.stream);
  private readonly controls = new Controls(this.video, {
    onPauseChanged: () => this.render(),
    act: (action) => this.act(action),
  });
  private readonly startScreen = new StartScreen((consent) => {
    this.allowSound();
    enterFullScreen();
    this.connection.begin(consent).catch(() => this.startScreen.show('Fovea stopped before it could start.'));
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
  private readonly resetPointer = followPointer((report) => this.connection.report(report));

  private state: StationState | null = null;
  private held: HoldReason | null = null;
  private lastFrameMs = -Infinity;
  private reported = { segmentIndex: -1, displayMs: -Infinity };

  start(): void {
    const { socket } = this.connection;
    socket.on('state', (state) => {
      const tagsChange = state.stream.source !== this.state?.stream.source;
      this.state = state;
      if (tagsChange) this.fitWindow();
      this.render();
    });
    socket.on('disconnect', () => this.render());
    socket.on('segment', (segment) => this.connection.joined && this.stream.add(segment));
    socket.on('prefetch', ({ hash, frame }) => void this.stream.store.prefetch(hash, frame));
    if (this.connection.isViewing) this.startScreen.hide();

    this.video.addEventListener('waiting', () => this.hold('waiting'));
    document.addEventListener('visibilitychange', () => this.render());
    addEventListener('resize', () => this.fitWindow());
    for (const event of ['click', 'keydown']) addEventListener(event, () => this.allowSound());
    setInterval(() => say('notice', this.notice()), EXPLAIN_WAIT_AFTER_MS / 2);
    this.fitWindow();
  }

  private render(): void {
    const { isViewing, socket } = this.connection;
    this.startScreen.render(socket.connected ? this.state : null);
    this.controls.render(isViewing ? this.state : null);
    this.setupScreen.render(isViewing && !document.hidden ? this.state : null);
    say('notice', this.notice());

    const reason = this.reasonToHold();
    if (reason) this.hold(reason);
    if (reason || !isViewing) this.video.pause();
    else if (this.video.paused) this.play();
  }

  private reasonToHold(): HoldReason | null {
    if (document.hidden) return 'hidden';
    if (this.state?.setup) return 'set-up';
    return this.controls.paused ? 'paused' : null;
  }

  private play(): void {
    this.video.play().catch((error: DOMException) => {
      // After a reload a browser may allow only silent play, until the next click.
      if (error.name !== 'NotAllowedError' || this.video.muted) return;
      this.video.muted = true;
      this.play();
    });
  }

  private allowSound(): void {
    if (navigator.userActivation?.hasBeenActive === false) return;
    this.video.muted = false;
    this.softener.connect();
  }

  private onFrame(segment: Segment, frame: number, displayMs: number): void {
    this.lastFrameMs = performance.now();
    this.softener.planAhead();
    const isCut = segment.index !== this.reported.segmentIndex;
    if (this.video.paused || (!isCut && displayMs - this.reported.displayMs < REPORT_EVERY_MS)) return;
    this.held = null;
    this.reported = { segmentIndex: segment.index, displayMs };
    const clockS = this.connection.clock.at(displayMs);
    this.connection.report({ type: 'shown', clockS, segmentIndex: segment.index, frame });
    if (!isCut) return;
    this.stream.store.describe(segment.hash).then(
      ({ credit }) => this.controls.showCredit(credit),
      () => this.controls.showCredit(null),
    );
  }

  private hold(reason: HoldReason): void {
    if (reason === this.held) return;
    this.held = reason;
    this.connection.report({ type: 'hold', clockS: this.connection.clock.at(), reason });
  }

  private notice(): string | null {
    if (!this.connection.isViewing || this.state?.setup) return null;
    if (this.controls.paused) return 'Paused';
    if (performance.now() - this.lastFrameMs < EXPLAIN_WAIT_AFTER_MS) {
      return this.video.muted ? 'Click for sound' : null;
    }
    if (!this.connection.socket.connected)
      return 'Fovea is not answering. The stream goes on when it is back.';
    return (
      this.state?.library.busyWith ??
      (this.state?.library.clipCount === 0 ? this.state.alarms.join(' ') : 'Loading…')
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
  byId('start').hidden = true;
  byId('unsupported').hidden = false;
}

if (browserCanPlay()) new Player().start();
else showUnsupported();
