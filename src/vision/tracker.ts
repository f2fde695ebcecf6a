// The centroid tracker. Frame by frame it predicts where each object is, and pairs predictions with
// detections by optimal assignment. Where the choice is close it starts a new piece rather than guess.
// At the end, when it knows how each piece was moving, it joins them and smooths the tracks.
import type { Box } from '../fvid/footage.js';
import { chooseLinks, type Link } from './assignment.js';
import {
  type BoxNoise,
  boxOf,
  type BoxState,
  type Coordinates,
  coordinatesOf,
  correctBox,
  detectionCost,
  predictBox,
  startBox,
} from './box-filter.js';
import { blendBoxes, type Detection } from './boxes.js';
import { evidenceOf, joinPieces, type JoiningSettings, type Piece, smoothPiece } from './track-pieces.js';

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
    const unseenS = (piece: Piece): number => (frame - piece[piece.length - 1]!.frame) / this.fps;
    const open = this.open.filter(({ piece }) => unseenS(piece) <= coastS + 1 / this.fps);
    const predictions = open.map(({ piece, state }) => predictBox(state, unseenS(piece), noise));
    const seen = detections.map(coordinatesOf);
    const near = linksWithin(seen, predictions, noise, mostCost + leastMargin);
    const partners = new Array<Link | undefined>(detections.length);
    const isPaired = new Array<boolean>(open.length);
    for (const link of chooseLinks(
      near.filter(({ cost }) => cost < mostCost),
      mostCost,
    )) {
      partners[link.row] = link;
      isPaired[link.column] = true;
    }
    const isDoubted = new Array<boolean>(open.length);
    for (const rival of near) {
      const chosen = partners[rival.row];
      if (chosen && !isPaired[rival.column] && rival.cost < chosen.cost + leastMargin) {
        isDoubted[chosen.column] = isDoubted[rival.column] = true;
      }
    }

    this.open = open.filter((_, column) => !isPaired[column] && !isDoubted[column]);
    detections.forEach((detection, row) => {
      const coordinates = seen[row]!;
      const column = partners[row]?.column;
      if (column === undefined || isDoubted[column]) {
        const piece = [{ frame, detection, coordinates }];
        this.pieces.push(piece);
        this.open.push({ piece, state: startBox(coordinates, noise) });
      } else {
        const { piece } = open[column]!;
        piece.push({ frame, detection, coordinates });
        this.open.push({ piece, state: correctBox(predictions[column]!, coordinates, noise) });
      }
    });
    this.lookCount++;
  }

  /** Every track, in order of first sighting. */
  finish(): Track[] {
    // A very short sequence cannot hold the usual evidence.
    const leastEvidence = Math.min(this.settings.leastEvidence, this.lookCount / 4);
    return joinPieces(this.pieces, this.fps, this.settings)
      .filter((piece) => evidenceOf(piece) >= leastEvidence)
      .map((piece) => {
        const states = smoothPiece(piece, this.fps, this.settings.noise);
        return piece.map(({ frame, detection }, index) => ({
          frame,
          detection,
          smoothed: boxOf(states[index]!),
        }));
      });
  }
}

function linksWithin(
  seen: Coordinates[],
  predictions: BoxState[],
  noise: BoxNoise,
  mostCost: number,
): Link[] {
  const links: Link[] = [];
  for (let row = 0; row < seen.length; row++) {
    for (let column = 0; column < predictions.length; column++) {
      const cost = detectionCost(predictions[column]!, seen[row]!, noise, mostCost);
      if (cost < mostCost) links.push({ row, column, cost });
    }
  }
  return links;
}

/** A track's box on every frame from its first sighting to its last. */
export function boxesOnEveryFrame(track: Track): { frame: number; box: Box }[] {
  const boxes: { frame: number; box: Box }[] = [];
  track.forEach(({ frame: from, smoothed }, index) => {
    boxes.push({ frame: from, box: smoothed });
    const next = track[index + 1];
    for (let frame = from + 1; next && frame < next.frame; frame++) {
      boxes.push({ frame, box: blendBoxes(smoothed, next.smoothed, (frame - from) / (next.frame - from)) });
    }
  });
  return boxes;
}
