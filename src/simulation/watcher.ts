import type { Clip, FrameData } from '../fvid/footage.js';
import type { EyeSample, StreamInfo } from '../gaze/sample.js';
import { LOOKS_PER_S, SCREEN_DEG, type View, type Viewer } from './viewer.js';

/** What is on screen: a frame of a clip, or one flat grey. */
export type Sight = { clip: Clip; frame: FrameData } | { luminance: number };

/** Which of a viewer's signals the tracker passes on. */
export const SIGNALS = ['both', 'pupil', 'gaze'] as const;
export type Signals = (typeof SIGNALS)[number];

/** Seats a viewer in front of the screen, with a one-eyed 60 Hz tracker. */
export class Watcher {
  readonly info: StreamInfo;
  /** The viewer's true enjoyment at their last look, if they tell it. */
  enjoyment: number | null = null;
  /** Called at each look with the truth, which the samples do not carry. */
  onLook?: (view: View, enjoyment: number | null) => void;
  private nextLook = 0;

  constructor(
    private readonly viewer: Viewer,
    private readonly signals: Signals = 'both',
  ) {
    this.info = {
      source: 'simulated',
      pupilUnit: signals === 'gaze' ? 'none' : 'mm',
      gazeSpace: signals === 'pupil' ? 'none' : 'picture',
      widthDeg: SCREEN_DEG.width,
      heightDeg: SCREEN_DEG.height,
    };
  }

  /** The samples from `fromS` up to, but not at, `toS`. Time that was already watched yields none. */
  watch(fromS: number, toS: number, sight: Sight): EyeSample[] {
    const samples: EyeSample[] = [];
    const endLook = firstLookFrom(toS);
    for (
      this.nextLook = Math.max(this.nextLook, firstLookFrom(fromS));
      this.nextLook < endLook;
      this.nextLook++
    ) {
      const timeS = this.nextLook / LOOKS_PER_S;
      const view = viewOf(sight, timeS);
      const { x, y, pupilMm, confidence, enjoyment = null } = this.viewer.watch(view);
      this.enjoyment = enjoyment;
      this.onLook?.(view, enjoyment);
      const isSeen = confidence > 0;
      if (this.signals !== 'gaze') {
        samples.push({ kind: 'pupil', timeS, eye: 0, diameter: isSeen ? pupilMm : 0, confidence });
      }
      if (this.signals !== 'pupil') {
        samples.push({ kind: 'gaze', timeS, x: isSeen ? x : 0, y: isSeen ? y : 0, confidence });
      }
    }
    return samples;
  }
}

function firstLookFrom(timeS: number): number {
  // A time such as 0.1 + 0.2 lands a hair after the look that it means.
  return Math.max(0, Math.ceil(timeS * LOOKS_PER_S - 1e-6));
}

function viewOf(sight: Sight, timeS: number): View {
  if (!('clip' in sight)) {
    return { timeS, clipId: null, topic: null, luminance: sight.luminance, action: 0, objects: [] };
  }
  const { luminance, motion, objects } = sight.frame;
  return { timeS, clipId: sight.clip.id, topic: sight.clip.topic, luminance, action: motion, objects };
}
