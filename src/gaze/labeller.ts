import { BlinkDetector } from './blinks.js';
import { type ClassifierName, CLASSIFIERS } from './classifiers.js';
import type { IdtOptions } from './idt.js';
import { type EyeSample, type GazeSample, isMeasuredGaze, type StreamInfo } from './sample.js';
import type { Movement } from './step.js';
import { TimeQueue } from './time-queue.js';
import { MAX_BACKWARD_S } from './timeline.js';
import { type Classifier, indexAfter, MOVEMENTS, TraceBuffer } from './trace.js';

/** A recording is classified this much at a time, with a margin on each side, so that memory stays flat. */
const BLOCK_S = 20;
const MARGIN_S = 3;
/** Samples are in order to within this. */
const DISORDER_S = MAX_BACKWARD_S;

export interface Labelled<Tag> {
  sample: GazeSample;
  label: Movement;
  tag: Tag;
}

/**
 * Labels every gaze sample of a recording, and returns them in the order that they came. Unlike `EyeStream`,
 * it sees several seconds ahead. With no gaze there is a row per pupil sample, which is a blink or lost.
 */
export class Labeller<Tag = undefined> {
  private readonly classify: Classifier;
  private readonly queue = new TimeQueue<EyeSample>();
  private readonly trace = new TraceBuffer();
  private readonly blinks = new BlinkDetector();
  private rows: (Labelled<Tag> & { isStray: boolean })[] = [];
  private labelledS = NaN;
  private latestS = -Infinity;

  constructor(
    private readonly info: StreamInfo,
    classifier: ClassifierName = 'rules',
    idtOptions?: IdtOptions,
  ) {
    this.classify = CLASSIFIERS[classifier](idtOptions).classify;
  }

  /** Returns the rows that have become final, each with the tag that it came with. Strays are labelled lost. */
  push(samples: readonly EyeSample[], tag: Tag, isStray = false): Labelled<Tag>[] {
    let done: Labelled<Tag>[] = [];
    for (const sample of samples) {
      if (sample.kind === 'gaze') {
        this.rows.push({ sample, label: 'lost', tag, isStray });
      } else if (sample.kind === 'pupil' && this.info.gazeSpace === 'none') {
        const unknown: GazeSample = {
          kind: 'gaze',
          timeS: sample.timeS,
          x: NaN,
          y: NaN,
          confidence: sample.confidence,
        };
        this.rows.push({ sample: unknown, label: 'lost', tag, isStray });
      }
      if (isStray) continue;
      this.queue.add(sample);
      if (Number.isNaN(this.labelledS)) this.labelledS = sample.timeS;
      if (sample.timeS > this.latestS) this.latestS = sample.timeS;
      if (this.latestS - this.labelledS > BLOCK_S + MARGIN_S + DISORDER_S) {
        done = done.concat(this.labelThrough(this.latestS - MARGIN_S - DISORDER_S));
      }
    }
    return done;
  }

  /** The remaining rows. */
  finish(): Labelled<Tag>[] {
    return this.labelThrough(Infinity);
  }

  private labelThrough(endS: number): Labelled<Tag>[] {
    const { trace, blinks, info } = this;
    for (let sample; (sample = this.queue.takeThrough(endS + MARGIN_S));) {
      blinks.take(sample, info);
      if (sample.kind === 'gaze' && isMeasuredGaze(sample, info)) {
        trace.addMending(sample.timeS, sample.x * info.widthDeg, sample.y * info.heightDeg);
      }
    }
    const labels = this.classify(trace);
    let count = 0;
    let at = 0;
    for (const row of this.rows) {
      const { sample } = row;
      if (!row.isStray) {
        if (sample.timeS > endS) break;
        at =
          trace.timeS[at + 1] === sample.timeS && at + 1 < trace.length
            ? at + 1
            : indexAfter(trace, sample.timeS) - 1;
        if (blinks.isBlinkAt(sample.timeS)) row.label = 'blink';
        else if (at >= 0 && isMeasuredGaze(sample, info)) row.label = MOVEMENTS[labels[at]!]!;
      }
      count++;
    }
    this.labelledS = endS;
    trace.dropThrough(endS - MARGIN_S);
    blinks.countThrough(endS - DISORDER_S);
    return this.rows.splice(0, count);
  }
}
