import type { Cut, EngineInput, EngineOutput } from '../engine/messages.js';
import type { FootageLookup } from '../fvid/footage.js';
import type { Point } from '../gaze/sample.js';
import { pictureDistance } from '../interest/looking.js';
import { colourDistance, colourOf } from '../queue/colour.js';
import { frameAt } from '../queue/segment.js';

/** One clip as it was shown, and the cut into it. */
export interface Showing {
  streamStartS: number;
  clipId: string;
  topic: string;
  phase: Cut['phase'];
  probability: number;
  /** From the last frame out to the first frame in. Null for the first clip. */
  colourDistance: number | null;
  /** From where the viewer really looked at the cut to the incoming subject, in picture widths. Null without either. */
  gazeDistance: number | null;
}

const TRUSTED_CONFIDENCE = 0.8;

/** Measures each cut as it appears, from the frames and the eyes, and not from what the queue expected of it. */
export class CutMeter {
  readonly showings: Showing[] = [];
  private readonly coming = new Map<number, Cut>();
  private onScreen: Cut | null = null;
  private gaze: Point | null = null;

  constructor(private readonly footage: FootageLookup) {}

  observe(input: EngineInput, outputs: EngineOutput[]): void {
    if (input.type === 'samples') {
      for (const sample of input.samples) {
        if (sample.kind === 'gaze' && sample.confidence >= TRUSTED_CONFIDENCE) this.gaze = sample;
      }
    } else if (input.type === 'shown' && input.segmentIndex !== this.onScreen?.segment.index) {
      this.measure(this.coming.get(input.segmentIndex)!);
    }
    for (const output of outputs) if (output.type === 'cut') this.coming.set(output.segment.index, output);
  }

  private measure(cut: Cut): void {
    const { segment, phase, probability } = cut;
    const incoming = this.footage(segment.hash).frame(segment.fromFrame);
    const last = this.onScreen?.segment;
    const outgoing =
      last && this.footage(last.hash).frame(frameAt(last, segment.streamStartS - 1 / last.fps));
    const [subject] = incoming.objects;
    const { gaze } = this;
    this.showings.push({
      streamStartS: segment.streamStartS,
      clipId: segment.clipId,
      topic: cut.choice.clip.topic,
      phase,
      probability,
      colourDistance: outgoing
        ? colourDistance(colourOf(outgoing.histogram), colourOf(incoming.histogram))
        : null,
      gazeDistance: subject && gaze ? pictureDistance(subject, gaze) : null,
    });
    this.coming.delete(segment.index);
    this.onScreen = cut;
  }
}
