import type { Clip, EntryPoint, Footage, Shot } from '../fvid/footage.js';
import { tasteNames } from '../interest/taste.js';
import { type Colour, colourOf } from './colour.js';
import { ColourIndex } from './colour-index.js';

const MOST_LANDMARKS = 24;
/** With more entry points than this, only the landmarks and a few of the nearest in colour are weighed in full. */
const MOST_WEIGHED = 240;
const NEAREST_WEIGHED = 4;
/** A showing is half forgotten after about two minutes. */
const REPEAT_MEMORY_S = 180;

export interface Entry {
  point: EntryPoint;
  colour: Colour;
  owner: Listing;
  /** From here to the clip's end. */
  remainingS: number;
}

/** A clip in the catalogue, with what the queue knows of it. */
export class Listing {
  readonly shot: Shot;
  readonly fps: number;
  readonly durationS: number;
  /** Those that leave the shortest length to play, or else the first. */
  readonly entries: Entry[];
  /** Those by which it is compared with other clips: all, or an even few of a long clip's. */
  readonly landmarks: Entry[];
  readonly objects: string[];
  /** False once it is withdrawn or found broken. */
  present = true;
  /** Where it played, in order. The timeline keeps this up to date. */
  readonly showings: { streamStartS: number; fromFrame: number; toFrame: number }[] = [];
  private readonly index: ColourIndex<{ colour: Colour; owner: Entry }> | null = null;

  constructor(
    readonly clip: Clip,
    readonly footage: Footage,
    shortestS: number,
  ) {
    const shot = footage.header.shots[clip.shotIndex];
    if (!shot) throw new Error(`Clip ${clip.id} names shot ${clip.shotIndex}, which its footage lacks.`);
    this.shot = shot;
    this.fps = footage.header.fps;
    this.durationS = (shot.toFrame - shot.fromFrame) / this.fps;
    this.objects = tasteNames(clip.topic, shot.labels);
    this.entries = shot.entries
      .map((point) => ({ point, remainingS: (shot.toFrame - point.frame) / this.fps }))
      .filter(({ remainingS }, index) => index === 0 || remainingS >= shortestS)
      .map(({ point, remainingS }) => ({
        point,
        colour: colourOf(point.histogram),
        owner: this,
        remainingS,
      }));
    const stride = Math.ceil(this.entries.length / MOST_LANDMARKS);
    this.landmarks = stride === 1 ? this.entries : this.entries.filter((_, index) => index % stride === 0);
    if (this.entries.length > MOST_WEIGHED) {
      this.index = new ColourIndex();
      this.index.add(this.entries.map((entry) => ({ colour: entry.colour, owner: entry })));
    }
  }

  /** The entry points worth weighing in full for a cut from this colour. A long clip offers what is unseen first. */
  entriesNear(colour: Colour): readonly Entry[] {
    if (!this.index) return this.entries;
    const unseen = this.index.nearest(colour, NEAREST_WEIGHED, (entry) => !this.wasShown(entry.point.frame));
    const nearest = unseen.length > 0 ? unseen : this.index.nearest(colour, NEAREST_WEIGHED);
    return [...nearest.map(({ item }) => item.owner), ...this.landmarks];
  }

  /** Whether this frame played in one of the last showings. */
  wasShown(frame: number): boolean {
    const { showings } = this;
    for (
      let index = Math.max(0, showings.length - 1 - this.durationS / 8) | 0;
      index < showings.length;
      index++
    ) {
      if (frame >= showings[index]!.fromFrame && frame < showings[index]!.toFrame) return true;
    }
    return false;
  }

  /** Showings before this time, each fading over minutes. */
  repeats(streamS: number): number {
    let total = 0;
    for (let index = this.showings.length - 1; index >= 0; index--) {
      const agoS = streamS - this.showings[index]!.streamStartS;
      if (agoS > 6 * REPEAT_MEMORY_S) break;
      if (agoS > 0) total += Math.exp(-agoS / REPEAT_MEMORY_S);
    }
    return total;
  }
}
