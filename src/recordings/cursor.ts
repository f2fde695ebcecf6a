import type { GazeRecording } from '../gaze/recording.js';
import type { EyeSample } from '../gaze/sample.js';

/** Recordings are only roughly in order, so read this far past what is asked for. */
const READ_AHEAD_S = 1;
/** Long enough that the jump from the end to the start is a gap, and not an eye movement. */
const LOOP_GAP_S = 0.3;

/** Hands out a recording's samples in step with a clock that starts at its first one. */
export class RecordingCursor {
  private batches: AsyncIterator<EyeSample[]>;
  private waiting: EyeSample[] = [];
  private shiftS: number | null = null;
  private lapStartS = 0;
  private readToS = -Infinity;
  private exhausted = false;

  constructor(
    private readonly recording: GazeRecording,
    private readonly loops: boolean,
  ) {
    this.batches = recording.batches()[Symbol.asyncIterator]();
  }

  /** Whether every sample has been handed out. */
  get ended(): boolean {
    return this.exhausted && this.waiting.length === 0;
  }

  /** The samples before this time that have not been handed out. Calls must not overlap. */
  async takeUntil(timeS: number): Promise<EyeSample[]> {
    while (!this.exhausted && this.readToS < timeS + READ_AHEAD_S) await this.read();
    const firstLater = this.waiting.findIndex((sample) => sample.timeS >= timeS);
    return this.waiting.splice(0, firstLater < 0 ? this.waiting.length : firstLater);
  }

  async close(): Promise<void> {
    this.exhausted = true;
    await this.batches.return?.();
  }

  private async read(): Promise<void> {
    const { done, value } = await this.batches.next();
    if (done) return this.startLap();
    const batch = (value as EyeSample[]).toSorted((a, b) => a.timeS - b.timeS);
    if (batch.length === 0) return;
    const shiftS = (this.shiftS ??= this.lapStartS - batch[0]!.timeS);
    this.waiting = this.waiting
      .concat(batch.map((sample) => ({ ...sample, timeS: sample.timeS + shiftS })))
      .sort((a, b) => a.timeS - b.timeS);
    this.readToS = Math.max(this.readToS, batch.at(-1)!.timeS + shiftS);
  }

  private startLap(): void {
    this.exhausted ||= !this.loops || this.shiftS === null;
    if (this.exhausted) return;
    this.batches = this.recording.batches()[Symbol.asyncIterator]();
    this.lapStartS = this.readToS + LOOP_GAP_S;
    this.shiftS = null;
  }
}
