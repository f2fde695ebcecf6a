// The centroid tracker. Frame by frame it predicts where each object is, and pairs predictions with
// detections by optimal assignment. Where the choice is close it starts a new piece rather than guess.
// At the end, when it knows how each piece was moving, it joins them and smooths the tracks.
import { pairUp } from './assignment.js';
import type { Box } from '../fvid/footage.js';
import {
  type BoxNoise,
  boxOf,
  type BoxState,
  correctBox,
  detectionCost,
  predictBox,
  startBox,
} from './box-filter.js';
import { blendBoxes, type Detection } from './boxes.js';
import { joinPieces, type JoiningSettings, type Piece, smoothPiece } from './track-pieces.js';

export interface TrackerSettings extends JoiningSettings {
  noise: BoxNoise;
  /** The highest `detectionCost` at which a detection continues a piece. */
  mostCost: number;
  /** By how much that pairing must beat any other. */
  leastMargin: number;
  /** How long a piece is predicted without a sighting. */
  coastS: number;
  /** A track whose scores sum to less than this is a false alarm. */
  leastEvidence: number;
}

export interface Sighting {
  frame: number;
  detection: Detection;
  smoothed: Box;
}

/** One object's sightings, in order. */
export type Track = Sighting[];

export class CentroidTracker {
  private readonly pieces: Piece[] = [];
  /** Each with its state at its last sighting. */
  private open: { piece: Piece; state: BoxState }[] = [];
  private lookCount = 0;

  constructor(
    private readonly fps: number,
    private readonly settings: TrackerSettings,
  ) {}

  /** Call in order of frame, for each frame that the detector saw. */
  add(frame: number, detections: readonly Detection[]): void {
    const { noise, coastS, mostCost, leastMargin } = this.settings;
    const unseenS = (piece: Piece): number => (frame - piece.at(-1)!.frame) / this.fps;
    const open = this.open.filter(({ piece }) => unseenS(piece) <= coastS + 1 / this.fps);
    const predictions = open.map(({ piece, state }) => predictBox(state, unseenS(piece), noise));
    const costs = detections.map((seen) =>
      predictions.map((state) => detectionCost(state, seen, noise, mostCost + leastMargin)),
    );
    const pairs = pairUp(costs, mostCost);
    const partners = new Map(pairs);
    const paired = new Set(partners.values());
    const doubted = new Set<number>();
    for (const [row, column] of pairs) {
      open.forEach((_, rival) => {
        if (
          rival !== column &&
          !paired.has(rival) &&
          costs[row]![rival]! < costs[row]![column]! + leastMargin
        )
          doubted.add(column).add(rival);
      });
    }

    this.open = open.filter((_, column) => !paired.has(column) && !doubted.has(column));
    detections.forEach((detection, row) => {
      const column = partners.get(row);
      if (column === undefined || doubted.has(column)) {
        this.pieces.push([{ frame, detection }]);
        this.open.push({ piece: this.pieces.at(-1)!, state: startBox(detection, noise) });
      } else {
        open[column]!.piece.push({ frame, detection });
        this.open.push({
          piece: open[column]!.piece,
          state: correctBox(predictions[column]!, detection, noise),
        });
      }
    });
    this.lookCount++;
  }

  /** Every track, in order of first sighting. */
  finish(): Track[] {
    // A very short sequence cannot hold the usual evidence.
    const leastEvidence = Math.min(this.settings.leastEvidence, this.lookCount / 4);
    return joinPieces(this.pieces, this.fps, this.settings)
      .filter((piece) => piece.reduce((total, { detection }) => total + detection.score, 0) >= leastEvidence)
      .map((piece) => {
        const states = smoothPiece(piece, this.fps, this.settings.noise);
        return piece.map((sighting, index) => ({ ...sighting, smoothed: boxOf(states[index]!) }));
      });
  }
}

/** A track's box on every frame from its first sighting to its last. */
export function* boxesOnEveryFrame(track: Track): Generator<[frame: number, box: Box]> {
  for (const [index, { frame: from, smoothed: start }] of track.entries()) {
    const { frame: to, smoothed: end } = track[index + 1] ?? { frame: from + 1, smoothed: start };
    for (let frame = from; frame < to; frame++)
      yield [frame, blendBoxes(start, end, (frame - from) / (to - from))];
  }
}
