import { setTimeout as sleep } from 'node:timers/promises';
import type { CheckRecord, CheckResult, ScreenSize, SetupState, SetupStep } from '../state.js';
import { failed, passed, skipped } from './result.js';
import { type StepContext, STEPS } from './steps.js';

const ORDER = Object.keys(STEPS) as SetupStep[];
const READ_RESULT_MS = 1500;
const NEXT_LABELS = { ready: 'Start', running: '', passed: 'Next', failed: 'Try again' };

export interface GuideOptions extends Omit<StepContext, 'signal' | 'show'> {
  screen(): ScreenSize | null;
  onChange(): void;
  onResult(record: CheckRecord): void;
  onDone(): void;
}

/** Leads one viewer through the checks. Any of them can be skipped or tried again. */
export class SetupGuide {
  private step: SetupStep | null = null;
  private status: SetupState['status'] = 'ready';
  private result: CheckResult | null = null;
  private stimulus: Parameters<StepContext['show']>[0] = {};
  private running = new AbortController();

  constructor(private readonly options: GuideOptions) {}

  start(): void {
    this.enter(this.options.screen() ? 'connection' : 'screen');
  }

  state(): SetupState {
    const { step, status, result } = this;
    const common = {
      step,
      status,
      result,
      offersCalibration: step === 'accuracy' && status === 'failed',
      target: null,
      flat: null,
      ...this.stimulus,
      screen: this.options.screen(),
    };
    if (step === null)
      return { ...common, title: 'Set-up is done', instruction: '', nextLabel: 'Start watching' };
    const { title, instruction, run } = STEPS[step];
    const position = `${ORDER.indexOf(step) + 1} of ${ORDER.length}`;
    return {
      ...common,
      title: `${position}: ${title}`,
      instruction,
      nextLabel: run ? NEXT_LABELS[status] : 'Save',
    };
  }

  /** Starts the step, tries it again, or moves on from it, as its state calls for. */
  next(): void {
    if (this.step === null) this.quit();
    else if (this.status === 'passed') this.advance();
    else if (this.status !== 'running') void this.run(this.step);
  }

  skip(): void {
    if (this.step === null) return;
    // A result stands, good or bad.
    if (!this.result) this.options.onResult({ step: this.step, ...skipped(STEPS[this.step].ifSkipped) });
    this.advance();
  }

  askScreenSize(): void {
    this.enter('screen');
  }

  calibrateAgain(): void {
    if (this.state().offersCalibration) this.enter('calibration');
  }

  screenSizeGiven({ widthCm, distanceCm }: ScreenSize): void {
    if (this.step !== 'screen') return;
    this.options.onResult({
      step: 'screen',
      ...passed(`The screen is ${widthCm} cm wide, seen from ${distanceCm} cm.`),
    });
    this.advance();
  }

  /** A stimulus that nobody can see measures nothing. */
  interrupt(): void {
    if (Object.keys(this.stimulus).length > 0) this.enter(this.step);
  }

  quit(): void {
    this.running.abort();
    this.options.onDone();
  }

  private advance(): void {
    this.enter(ORDER[ORDER.indexOf(this.step!) + 1] ?? null);
  }

  private enter(step: SetupStep | null): void {
    this.running.abort();
    this.step = step;
    this.set('ready', null);
    if (step && !STEPS[step].waits) void this.run(step);
  }

  private async run(step: SetupStep): Promise<void> {
    const { run } = STEPS[step];
    if (!run) return;
    const { signal } = (this.running = new AbortController());
    const show: StepContext['show'] = (stimulus) => {
      this.stimulus = stimulus;
      this.options.onChange();
    };
    this.set('running', null);
    const result = await run({ ...this.options, signal, show }).catch((error: Error) =>
      failed(error.message, 'Check that Pupil Capture is running, then try again.'),
    );
    if (signal.aborted) return;
    this.options.onResult({ step, ...result });
    this.set(result.outcome === 'passed' ? 'passed' : 'failed', result);
    if (result.outcome !== 'passed') return;
    await sleep(READ_RESULT_MS, undefined, { ref: false });
    if (!signal.aborted) this.advance();
  }

  private set(status: SetupState['status'], result: CheckResult | null): void {
    this.status = status;
    this.result = result;
    this.stimulus = {};
    this.options.onChange();
  }
}
