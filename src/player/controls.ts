import { creditLine } from '../fvid/credit.js';
import type { Credit } from '../fvid/footage.js';
import type { StationAction, ViewerState } from '../server/messages.js';
import { bindKeys, byId, say } from './elements.js';

const IDLE_MS = 2500;

export function enterFullScreen(): void {
  // A browser may refuse, and the stream then plays in its window.
  document.documentElement.requestFullscreen?.().catch(() => {});
}

/** The bar over the picture, which fades while the pointer rests. */
export class Controls {
  paused = false;
  private isEnding = false;
  private idleTimer = 0;

  constructor(video: HTMLVideoElement, act: (action: StationAction) => void) {
    byId('pause').onclick = () => {
      this.setPaused(!this.paused);
      act({ name: this.paused ? 'pause' : 'resume' });
    };
    const volume = byId<HTMLInputElement>('volume');
    volume.oninput = () => (video.volume = volume.valueAsNumber);
    byId('full-screen').onclick = () =>
      document.fullscreenElement ? void document.exitFullscreen() : enterFullScreen();
    // A window of its own, since a tab would hide the stream and so pause it.
    byId('dashboard').onclick = () =>
      open(`/dashboard${location.search}`, 'fovea-dashboard', 'popup,width=1280,height=860');
    byId('set-up').onclick = () => act({ name: 'setup-begin' });
    byId('hand-back').onclick = () => act({ name: 'hand-back' });
    // Twice, since a stray key must not end a participant's session.
    byId('end').onclick = () => {
      if (this.isEnding) act({ name: 'end' });
      this.setEnding(!this.isEnding);
    };
    bindKeys({ ' ': 'pause', f: 'full-screen', d: 'dashboard', u: 'set-up', e: 'end' });
    for (const event of ['pointermove', 'pointerdown', 'keydown']) addEventListener(event, () => this.wake());
  }

  setPaused(paused: boolean): void {
    this.paused = paused;
    say('pause', paused ? 'Play' : 'Pause');
  }

  /** Null when nobody is viewing. */
  render(state: ViewerState | null): void {
    byId('controls').hidden = !state || state.setup !== null;
    byId('set-up').hidden = !state?.isOperatorHere || state.stream.source !== 'pupil';
    // It would show a participant their condition.
    byId('dashboard').hidden = !state?.isOperatorHere || state.session?.inStudy === true;
    byId('hand-back').hidden = !state?.pointerTookOver;
    const isBlind = state?.session?.inStudy && state.stream.source === 'pupil';
    say('source-label', state && !state.setup && !isBlind ? state.sourceLabel : null);
    byId('source-label').classList.toggle(
      'lasting',
      state?.stream.source !== 'pupil' && !(state?.session?.inStudy && state.stream.source === 'pointer'),
    );
  }

  showCredit(credit: Credit | null): void {
    say('credit', credit && creditLine(credit));
  }

  wake(): void {
    document.body.classList.remove('idle');
    clearTimeout(this.idleTimer);
    this.idleTimer = window.setTimeout(() => {
      document.body.classList.add('idle');
      this.setEnding(false);
    }, IDLE_MS);
  }

  private setEnding(isEnding: boolean): void {
    this.isEnding = isEnding;
    say('end', isEnding ? 'Press again to end' : 'End');
  }
}
