// The centroid tracker. Frame by frame it predicts where each object is, and pairs predictions with
// detections by optimal assignment. At the end it joins the pieces on either side of an occlusion,
// when it knows how each was moving, and smooths them.
import { munkres } from 'munkres';
import type { Box } from '../fvid/footage.js';
import {
  type BoxNoise,
  boxOf,
  type BoxState,
  correctBox,
  detectionCost,
  joiningCost,
  predictBox,
  smoothBox,
  startBox,
} from './box-filter.js';
import { blendBoxes, type Detection } from './boxes.js';

export interface TrackerSettings {
  noise: BoxNoise;
  /** The highest `detectionCost` at which a detection continues a piece. */
  mostCost: number;
  /** How long a piece is predicted without a sighting. */
  coastS: number;
  /** The highest `joiningCost` at which two pieces are one object. */
  mostJoiningCost: number;
  /** How long an object may be hidden and keep its id. */
  longestGapS: number;
  /** A track whose scores sum to less than this is a false alarm. */
  leastEvidence: number;
}

export interface Sighting<Seen extends Detection = Detection> {
  frame: number;
  detection: Seen;
  smoothed: Box;
}

/** One object's sightings, in order. */
export type Track<Seen extends Detection = Detection> = Sighting<Seen>[];

interface Piece<Seen extends Detection> {
  sightings: Track<Seen>;
  /** At the last sighting. */
  state: BoxState;
}

/** With fewer sightings than this, a piece's velocity is a guess, and it is not joined to another. */
const LEAST_SIGHTINGS_TO_JOIN = 2;

export class CentroidTracker<Seen extends Detection = Detection> {
  private readonly pieces: Piece<Seen>[] = [];
  private open: Piece<Seen>[] = [];
  private lookCount = 0;
  private lastLook = 0;

  constructor(
    private readonly fps: number,
    private readonly settings: TrackerSettings,
  ) {}

  /** Call in order of frame, for each frame that the detector saw. */
  add(frame: number, detections: readonly Seen[]): void {
    const { noise, coastS, longestGapS, mostCost } = this.settings;
    // However seldom the detector looks, what it saw last time is predicted.
    this.open = this.open.filter(
      (piece) =>
        this.secondsSince(piece, frame) <=
        (this.secondsSince(piece, this.lastLook) === 0 ? longestGapS : coastS),
    );
    this.lastLook = frame;
    this.lookCount++;
    const predictions = this.open.map((piece) =>
      predictBox(piece.state, this.secondsSince(piece, frame), noise),
    );
    const costs = detections.map((seen) => predictions.map((state) => detectionCost(state, seen, noise)));
    const partners = new Map(pairUp(costs, mostCost));
    detections.forEach((detection, index) => {
      const sighting = { frame, detection, smoothed: detection };
      const partner = partners.get(index);
      if (partner === undefined) {
        this.pieces.push({ sightings: [sighting], state: startBox(detection, noise) });
        this.open.push(this.pieces.at(-1)!);
      } else {
        this.open[partner]!.sightings.push(sighting);
        this.open[partner]!.state = correctBox(predictions[partner]!, detection, noise);
      }
    });
  }

  /** Every track, in order of first sighting. */
  finish(): Track<Seen>[] {
    // A very short sequence cannot hold the usual evidence.
    const leastEvidence = Math.min(this.settings.leastEvidence, this.lookCount / 4);
    const next = this.joins();
    const continuations = new Set(next.values());
    return this.pieces.flatMap((first) => {
      if (continuations.has(first)) return [];
      const chain = [first];
      for (let piece = next.get(first); piece; piece = next.get(piece)) chain.push(piece);
      const track = chain.flatMap((piece) => piece.sightings);
      if (track.reduce((total, { detection }) => total + detection.score, 0) < leastEvidence) return [];
      const states = this.smooth(track);
      return [track.map((sighting, index) => ({ ...sighting, smoothed: boxOf(states[index]!) }))];
    });
  }

  /** Which piece continues which, the likeliest joins first. */
  private joins(): Map<Piece<Seen>, Piece<Seen>> {
    const { noise, longestGapS, mostJoiningCost } = this.settings;
    const options: { earlier: Piece<Seen>; later: Piece<Seen>; cost: number }[] = [];
    let recent: Piece<Seen>[] = [];
    for (const later of this.pieces) {
      if (later.sightings.length < LEAST_SIGHTINGS_TO_JOIN) continue;
      const { frame } = later.sightings[0]!;
      const start = this.smooth(later.sightings)[0]!;
      recent = recent.filter((piece) => this.secondsSince(piece, frame) <= longestGapS);
      for (const earlier of recent) {
        const gapS = this.secondsSince(earlier, frame);
        const cost = gapS > 0 ? joiningCost(predictBox(earlier.state, gapS, noise), start, noise) : Infinity;
        if (cost < mostJoiningCost) options.push({ earlier, later, cost });
      }
      recent.push(later);
    }
    const next = new Map<Piece<Seen>, Piece<Seen>>();
    const taken = new Set<Piece<Seen>>();
    for (const { earlier, later } of options.sort((a, b) => a.cost - b.cost)) {
      if (next.has(earlier) || taken.has(later)) continue;
      next.set(earlier, later);
      taken.add(later);
    }
    return next;
  }

  private smooth(track: Track<Seen>): BoxState[] {
    const { noise } = this.settings;
    const stepS = (index: number): number => (track[index + 1]!.frame - track[index]!.frame) / this.fps;
    const states = [startBox(track[0]!.detection, noise)];
    for (let index = 0; index < track.length - 1; index++) {
      states.push(
        correctBox(predictBox(states[index]!, stepS(index), noise), track[index + 1]!.detection, noise),
      );
    }
    for (let index = track.length - 2; index >= 0; index--) {
      states[index] = smoothBox(states[index]!, states[index + 1]!, stepS(index), noise);
    }
    return states;
  }

  private secondsSince(piece: Piece<Seen>, frame: number): number {
    return (frame - piece.sightings.at(-1)!.frame) / this.fps;
  }
}

/** The pairs of row and column with the least total cost, where leaving a row alone costs `mostCost`. */
export function pairUp(costs: number[][], mostCost: number): [row: number, column: number][] {
  if (!costs[0]?.length) return [];
  const capped = costs.map((row) => row.map((cost) => (cost < mostCost ? cost : mostCost)));
  return munkres(capped).filter(([row, column]) => capped[row]![column]! < mostCost);
}

/** A track's box on every frame from its first sighting to its last. */
export function* boxesOnEveryFrame(track: Track): Generator<[frame: number, box: Box]> {
  for (const [index, { frame: from, smoothed: start }] of track.entries()) {
    const { frame: to, smoothed: end } = track[index + 1] ?? { frame: from + 1, smoothed: start };
    for (let frame = from; frame < to; frame++)
      yield [frame, blendBoxes(start, end, (frame - from) / (to - from))];
  }
}
