import { creditLine } from '../fvid/credit.js';
import type { Credit } from '../fvid/footage.js';
import type { StationAction, StationState } from '../server/messages.js';
import { bindKeys, byId, say } from './elements.js';

const IDLE_MS = 2500;

export interface ControlListeners {
  onPauseChanged(): void;
  act(action: StationAction): void;
}

export function enterFullScreen(): void {
  // A browser may refuse, and the stream then plays in its window.
  document.documentElement.requestFullscreen?.().catch(() => {});
}

/** The bar over the picture, which fades while the pointer rests. */
export class Controls {
  paused = false;
  private idleTimer = 0;

  constructor(video: HTMLVideoElement, { onPauseChanged, act }: ControlListeners) {
    byId('pause').onclick = () => {
      this.setPaused(!this.paused);
      onPauseChanged();
    };
    const volume = byId<HTMLInputElement>('volume');
    volume.oninput = () => (video.volume = volume.valueAsNumber);
    byId('full-screen').onclick = () =>
      document.fullscreenElement ? void document.exitFullscreen() : enterFullScreen();
    // A window of its own, since a tab would hide the stream and so pause it.
    byId('dashboard').onclick = () => open('/dashboard', 'fovea-dashboard', 'popup,width=1280,height=860');
    byId('set-up').onclick = () => act({ name: 'setup-begin' });
    byId('hand-back').onclick = () => act({ name: 'hand-back' });
    byId('end').onclick = () => act({ name: 'end' });
    bindKeys({ ' ': 'pause', f: 'full-screen', d: 'dashboard', u: 'set-up', e: 'end' });
    for (const event of ['pointermove', 'pointerdown', 'keydown']) addEventListener(event, () => this.wake());
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    say('pause', paused ? 'Play' : 'Pause');
  }

  /** Null when nobody is viewing. */
  render(state: StationState | null): void {
    byId('controls').hidden = !state || state.setup !== null;
    byId('set-up').hidden = state?.stream.source !== 'pupil';
    byId('hand-back').hidden = !state?.pointerTookOver;
    say('source-label', state && !state.setup ? state.sourceLabel : null);
    byId('source-label').classList.toggle('lasting', state?.stream.source !== 'pupil');
  }

  showCredit(credit: Credit | null): void {
    say('credit', credit && creditLine(credit));
  }

  wake(): void {
    document.body.classList.remove('idle');
    clearTimeout(this.idleTimer);
    this.idleTimer = window.setTimeout(() => document.body.classList.add('idle'), IDLE_MS);
  }
}
