import { clamp } from '../math/scalar.js';
import { clock } from '../text/numbers.js';
import { make } from './dom.js';

const SPEEDS = [0.1, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64];
const SLIDER_STEP_S = 0.001;

export interface TransportOptions {
  /** Seconds that an arrow key moves the playhead. With Shift it is a frame. */
  arrowS: number;
  loops?: boolean;
  /** Draws this instant. False holds the clock, until `refresh` or the next animation frame. */
  show(timeS: number, rate: number): boolean;
}

/** A playhead, with its buttons, slider and keys. */
export class Transport {
  timeS = 0;
  durationS = 0;
  /** Lies under the slider, for a map of what can be sought. */
  readonly track = make('div', { className: 'track' });
  private frameS = 1 / 30;
  private animation: number | null = null;
  private readonly toggle = make(
    'button',
    { className: 'primary play', onclick: () => this.togglePlay() },
    'Play',
  );
  private readonly readout = make('span', { className: 'readout' });
  private readonly slider = make('input', { type: 'range', step: String(SLIDER_STEP_S), ariaLabel: 'Time' });
  private readonly speed = make(
    'select',
    { ariaLabel: 'Speed' },
    ...SPEEDS.map((speed) => make('option', { value: String(speed), selected: speed === 1 }, `${speed}×`)),
  );

  constructor(
    host: HTMLElement,
    private readonly options: TransportOptions,
  ) {
    const step = (text: string, ariaLabel: string, frames: number): HTMLElement =>
      make('button', { ariaLabel, title: ariaLabel, onclick: () => this.stepFrames(frames) }, text);
    host.append(
      make('div', { className: 'seek' }, this.track, this.slider),
      make(
        'div',
        { className: 'bar' },
        this.toggle,
        step('‹', 'One frame back', -1),
        step('›', 'One frame on', 1),
        this.speed,
        this.readout,
      ),
    );
    this.slider.oninput = () => this.seek(this.slider.valueAsNumber);
    addEventListener('keydown', (event) => this.obey(event));
    document.addEventListener('visibilitychange', () => this.pause());
  }

  load(durationS: number, fps: number, startS = 0): void {
    this.durationS = durationS;
    this.frameS = 1 / fps;
    this.slider.max = String(durationS);
    this.seek(startS);
  }

  seek(timeS: number): void {
    this.timeS = clamp(timeS, 0, this.durationS);
    this.refresh();
  }

  refresh(): boolean {
    const text = `${clock(this.timeS, 2)} / ${clock(this.durationS)}`;
    this.slider.valueAsNumber = this.timeS;
    this.readout.textContent = text;
    // A screen reader would otherwise speak without end.
    if (this.animation === null) this.slider.ariaValueText = text;
    return this.options.show(this.timeS, this.animation === null ? 0 : Number(this.speed.value));
  }

  pause(): void {
    if (this.animation === null) return;
    cancelAnimationFrame(this.animation);
    this.animation = null;
    this.toggle.textContent = 'Play';
    this.refresh();
  }

  private togglePlay(): void {
    if (this.animation !== null) return this.pause();
    if (this.timeS >= this.durationS) this.timeS = 0;
    this.toggle.textContent = 'Pause';
    let lastMs: number | null = null;
    const advance = (nowMs: number): void => {
      this.animation = requestAnimationFrame(advance);
      const nextS = this.timeS + (Number(this.speed.value) * (nowMs - (lastMs ?? nowMs))) / 1000;
      const hasEnded = nextS >= this.durationS;
      this.timeS = hasEnded ? (this.options.loops ? 0 : this.durationS) : nextS;
      if (hasEnded && !this.options.loops) this.pause();
      else lastMs = this.refresh() ? nowMs : null;
    };
    this.animation = requestAnimationFrame(advance);
  }

  private stepFrames(frames: number): void {
    this.pause();
    this.seek(this.timeS + frames * this.frameS);
  }

  private obey(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    const isTyping = target !== this.slider && target.closest('input, select, textarea, dialog');
    const pressesButton = event.key === ' ' && target.closest('button, summary');
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (event.defaultPrevented || isTyping || pressesButton || isShortcut || !this.slider.offsetParent)
      return;
    const move = (direction: number) => () =>
      event.shiftKey ? this.stepFrames(direction) : this.seek(this.timeS + direction * this.options.arrowS);
    const changeSpeed = (by: number) => () =>
      (this.speed.selectedIndex = clamp(this.speed.selectedIndex + by, 0, SPEEDS.length - 1));
    const action = {
      ' ': () => this.togglePlay(),
      ArrowLeft: move(-1),
      ArrowRight: move(1),
      '-': changeSpeed(-1),
      '+': changeSpeed(1),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}
