import { type Random, seededRandom } from '../math/random.js';
import { Appetite, type Character } from './appetite.js';
import { Eyelids } from './eyelids.js';
import { Iris } from './iris.js';
import { Scanpath } from './scanpath.js';
import { LOOKS_PER_S, type Reaction, type View, type Viewer } from './viewer.js';

export interface Physiology {
  /** Scales the light reflex; 1 is Moon and Spencer's curve. Drawn by seed if left out. */
  lightGain?: number;
  /** The share of blinks that a favourite holds back. */
  blinkRestraint?: number;
}

// Far from the engine's streams, since a session gives both the same seed.
const STREAMS = { character: 9001, iris: 9002, eyelids: 9003, scanpath: 9004, confidence: 9005 };
const BLINK_RESTRAINT = 0.15;
const COVERED_PUPIL_SHARE = 0.8;

/** The draws that decide who a seed's viewer is. */
export function characterRandom(seed: number): Random {
  return seededRandom(seed, STREAMS.character);
}

/** A built-in viewer. Each part has its own draws, so that every policy meets much the same person. */
export class ModelViewer implements Viewer {
  private readonly appetite: Appetite;
  private readonly iris: Iris;
  private readonly eyelids: Eyelids;
  private readonly scanpath: Scanpath;
  private readonly random: Random;
  private clipId: string | null = null;

  constructor(
    seed: number,
    readonly character: Character,
    { lightGain, blinkRestraint = BLINK_RESTRAINT }: Physiology = {},
  ) {
    this.appetite = new Appetite(character);
    this.iris = new Iris(seededRandom(seed, STREAMS.iris), lightGain);
    this.eyelids = new Eyelids(seededRandom(seed, STREAMS.eyelids), blinkRestraint);
    this.scanpath = new Scanpath(seededRandom(seed, STREAMS.scanpath));
    this.random = seededRandom(seed, STREAMS.confidence);
  }

  watch(view: View): Required<Reaction> {
    if (view.clipId !== this.clipId) {
      this.clipId = view.clipId;
      this.iris.noticeCut();
      this.scanpath.noticeCut();
    }
    const enjoyment = this.appetite.watch(view.topic, view.action, 1 / LOOKS_PER_S);
    const eye = this.eyelids.next(enjoyment);
    if (this.eyelids.reopened) this.iris.noticeBlink();
    const pupilMm = this.iris.next(view.luminance, enjoyment);
    const { x, y } = this.scanpath.next(view, enjoyment);
    const luck = this.random.uniform();
    if (eye === 'open') return { x, y, pupilMm, confidence: 0.9 + 0.1 * luck, enjoyment };
    if (eye !== 'edge') return { x, y, pupilMm: 0, confidence: 0, enjoyment };
    return {
      x,
      y: y + 0.04,
      pupilMm: pupilMm * COVERED_PUPIL_SHARE,
      confidence: 0.3 + 0.5 * luck,
      enjoyment,
    };
  }
}
