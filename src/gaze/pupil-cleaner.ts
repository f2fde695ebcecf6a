// One eye's diameters, cleaned as they come. The range and the gap rules follow Kret and Sjak-Shie (2019).
import { Cadence } from './cadence.js';
import { MIN_CONFIDENCE, type PupilSample, type PupilUnit } from './sample.js';

const MIN_MM = 1.5;
const MAX_MM = 9;
/** Pixels have no fixed range, so they must stay within this factor of the recent level. */
const MAX_PX_RATIO = 2.5;
/** After this long without a good sample, the last one says nothing about the next. */
const FORGET_S = 2;
/** A pupil changes by at most this share of itself a second: 6 mm/s at 4 mm. */
const MAX_SPEED_PER_S = 1.5;
const MIN_JUMP_SHARE = 0.03;
const JUMP_IN_NOISES = 7;
/** The lid covers part of the pupil for this long on each side of a gap. */
const EDGE_S = 0.05;
const MIN_GAP_S = 0.075;
/** A camera drops frames for up to about 0.15 s at a time, with the eye wide open. */
const MIN_SILENCE_S = 0.2;
/** A jump that holds for this long is a new level, not an artefact. */
const SETTLE_S = 0.3;

/** Whether a sample can be a measurement at all. */
export function isPlausiblePupil({ diameter, confidence }: PupilSample, unit: PupilUnit | 'none'): boolean {
  if (!(confidence >= MIN_CONFIDENCE)) return false;
  return unit === 'mm' ? diameter >= MIN_MM && diameter <= MAX_MM : isSize(diameter);
}

/** Real files hold sizes of tens of thousands. The bound only keeps sums finite. */
const isSize = (diameter: number): boolean => diameter > 0 && diameter < 1e12;

interface Entry {
  timeS: number;
  raw: number;
  /** NaN if rejected. */
  clean: number;
  /** The size of a refit of the eye model that begins with this sample. */
  refit: number;
}

export class PupilCleaner {
  /** What `step` found. NaN is unknown. */
  value = NaN;
  raw = NaN;
  quality = 0;
  refit = 0;

  private readonly cadence = new Cadence();
  /** Samples that no step has taken yet, so that later ones can still change their verdict. */
  private readonly waiting: Entry[] = [];
  private taken: Entry | null = null;
  private good = NaN;
  private goodS = -Infinity;
  private steadyFromS = -Infinity;
  private inGap = false;
  private level = NaN;
  /** The usual change from one sample to the next. */
  private noise = 0;
  private noiseCount = 0;
  /** Samples since a jump, which agree with each other but not with what came before. */
  private suspects: Entry[] = [];

  constructor(
    private readonly unit: PupilUnit | 'none',
    private readonly hasEyeModel: boolean,
  ) {}

  get hasSamples(): boolean {
    return this.cadence.lastS > -Infinity;
  }

  add(sample: PupilSample): void {
    const { timeS, diameter } = sample;
    const silenceS = timeS - this.cadence.lastS;
    if (silenceS <= 0) return;
    this.cadence.add(timeS);
    const entry = { timeS, raw: diameter, clean: NaN, refit: 0 };
    this.waiting.push(entry);

    const sinceS = timeS - this.goodS;
    const isForgotten = sinceS > FORGET_S;
    const ratio = isForgotten || this.unit === 'mm' ? 1 : diameter / this.level;
    if (!isPlausiblePupil(sample, this.unit) || ratio > MAX_PX_RATIO || ratio < 1 / MAX_PX_RATIO) {
      if (this.isGap(sinceS)) this.openGap();
    } else if (isForgotten) {
      this.level = diameter;
      this.suspects = [];
      this.accept(entry);
    } else if (this.suspects.length > 0) {
      this.judgeAfterJump(entry);
    } else {
      const change = Math.abs(diameter - this.good);
      const allowed = this.allowedChange(sinceS);
      if (this.isGap(sinceS) && silenceS > MIN_SILENCE_S) this.openGap();
      if (!this.isGap(sinceS)) this.learnNoise(change, allowed);
      if (change <= allowed || this.noiseCount < 5) this.accept(entry);
      else this.suspects = [entry];
    }
  }

  /** Takes the samples up to this time into `value`, `raw`, `quality` and `refit`. */
  step(endS: number): void {
    let count = 0;
    let rawCount = 0;
    let cleanCount = 0;
    let rawSum = 0;
    let cleanSum = 0;
    this.refit = 0;
    while (this.waiting.length > 0 && this.waiting[0]!.timeS <= endS) {
      const { raw, clean, refit } = (this.taken = this.waiting.shift()!);
      count++;
      if (isSize(raw)) {
        rawSum += raw;
        rawCount++;
      }
      // Samples from before a refit are brought to the new level.
      cleanSum += refit * cleanCount;
      this.refit += refit;
      if (clean > 0) {
        cleanSum += clean;
        cleanCount++;
      }
    }
    if (count === 0 && this.taken && this.cadence.reaches(this.taken.timeS, endS)) {
      this.quality = this.value > 0 && this.taken.clean > 0 ? 1 : 0;
      if (this.quality === 0) this.value = NaN;
      return;
    }
    this.raw = rawSum / rawCount;
    this.value = cleanSum / cleanCount;
    this.quality = this.cadence.shareOfStep(cleanCount, count);
  }

  private judgeAfterJump(entry: Entry): void {
    const first = this.suspects[0]!;
    const previous = this.suspects.at(-1)!;
    const jump = first.raw - this.good;
    const drift = Math.abs(entry.raw - first.raw);
    const isBack = Math.abs(entry.raw - this.good) < drift;
    if (isBack || Math.abs(entry.raw - previous.raw) > this.allowedChange(entry.timeS - previous.timeS)) {
      const isNearGood = Math.abs(entry.raw - this.good) <= this.allowedChange(entry.timeS - this.goodS);
      this.suspects = isNearGood ? [] : [entry];
      if (isNearGood) this.accept(entry);
      return;
    }
    this.suspects.push(entry);
    if (entry.timeS - first.timeS < (this.hasEyeModel ? SETTLE_S : SETTLE_S / 2)) return;

    // A refit is a clean step between two steady levels. A real change, or a lid, keeps moving.
    const isRefit =
      this.hasEyeModel &&
      !this.inGap &&
      !this.isGap(first.timeS - this.goodS) &&
      this.goodS - this.steadyFromS >= SETTLE_S &&
      drift < Math.abs(jump) / 2;
    if (isRefit) (this.waiting.includes(first) ? first : this.waiting[0]!).refit = jump;
    for (const suspect of this.suspects) this.accept(suspect);
    this.suspects = [];
    this.steadyFromS = entry.timeS - SETTLE_S;
  }

  private accept(entry: Entry): void {
    if (this.inGap) this.steadyFromS = entry.timeS;
    this.inGap = false;
    if (entry.timeS - this.steadyFromS >= EDGE_S) entry.clean = entry.raw;
    this.level += (entry.raw - this.level) * Math.min(1, this.cadence.intervalS / FORGET_S);
    this.good = entry.raw;
    this.goodS = entry.timeS;
  }

  /** Rejects the edge before the gap. Rejecting both edges also removes short islands. */
  private openGap(): void {
    this.suspects = [];
    if (this.inGap) return;
    this.inGap = true;
    for (const entry of this.waiting) if (entry.timeS > this.goodS - EDGE_S) entry.clean = NaN;
  }

  private isGap(sinceS: number): boolean {
    return sinceS > MIN_GAP_S && sinceS > 2.5 * this.cadence.intervalS;
  }

  private allowedChange(sinceS: number): number {
    return (
      Math.max(JUMP_IN_NOISES * this.noise, MIN_JUMP_SHARE * this.good) + MAX_SPEED_PER_S * this.good * sinceS
    );
  }

  /** A running mean in which an outlier counts only a little. */
  private learnNoise(change: number, allowed: number): void {
    const bounded = this.noiseCount < 5 ? change : Math.min(change, Math.max(3 * this.noise, allowed / 10));
    this.noiseCount = Math.min(this.noiseCount + 1, 100);
    this.noise += (bounded - this.noise) / this.noiseCount;
  }
}
