// Hierarchical association (Huang, Wu and Nevatia, 2008): the surest joins are made first, and the longer
// pieces that result have better velocities with which to judge the harder ones.
import {
  type BoxNoise,
  type BoxState,
  correctBox,
  joiningCost,
  predictBox,
  smoothBox,
  startBox,
} from './box-filter.js';
import type { Detection } from './boxes.js';

/** Sightings, in order, that are surely of one object. */
export type Piece = { frame: number; detection: Detection }[];

export interface JoiningSettings {
  noise: BoxNoise;
  /** The highest `joiningCost` at which two pieces are one object. */
  mostJoiningCost: number;
  /** What a piece must hold, in summed scores, to be joined at the highest cost. */
  joiningEvidence: number;
  /** How long an object may be hidden and keep its id. */
  longestGapS: number;
}

const ROUNDS = [0.4, 0.55, 0.7, 0.85, 1, 1];

/** `pieces` and the result are in order of first frame. */
export function joinPieces(pieces: Piece[], fps: number, settings: JoiningSettings): Piece[] {
  const ends = new WeakMap<Piece, { start: BoxState; end: BoxState; sureness: number }>();
  const endsOf = (piece: Piece): { start: BoxState; end: BoxState; sureness: number } => {
    if (!ends.has(piece)) {
      const states = smoothPiece(piece, fps, settings.noise);
      const evidence = piece.reduce((total, { detection }) => total + detection.score, 0);
      ends.set(piece, {
        start: states[0]!,
        end: states.at(-1)!,
        sureness: evidence / (evidence + settings.joiningEvidence),
      });
    }
    return ends.get(piece)!;
  };

  for (const share of ROUNDS) {
    const options: { earlier: Piece; later: Piece; cost: number }[] = [];
    let recent: Piece[] = [];
    for (const later of pieces) {
      const gapS = (earlier: Piece): number => (later[0]!.frame - earlier.at(-1)!.frame) / fps;
      recent = recent.filter((earlier) => gapS(earlier) <= settings.longestGapS);
      for (const earlier of recent.filter((piece) => gapS(piece) > 0)) {
        const [before, after] = [endsOf(earlier), endsOf(later)];
        const cost =
          joiningCost(predictBox(before.end, gapS(earlier), settings.noise), after.start, settings.noise) /
          Math.min(before.sureness, after.sureness);
        if (cost < share * settings.mostJoiningCost) options.push({ earlier, later, cost });
      }
      recent.push(later);
    }

    const next = new Map<Piece, Piece>();
    const taken = new Set<Piece>();
    for (const { earlier, later } of options.sort((a, b) => a.cost - b.cost)) {
      if (next.has(earlier) || taken.has(later)) continue;
      next.set(earlier, later);
      taken.add(later);
    }
    pieces = pieces
      .filter((piece) => !taken.has(piece))
      .map((first) => {
        const chain = [first];
        for (let piece = next.get(first); piece; piece = next.get(piece)) chain.push(piece);
        return chain.length > 1 ? chain.flat() : first;
      });
  }
  return pieces;
}

/** The state at each sighting, given all of them. */
export function smoothPiece(piece: Piece, fps: number, noise: BoxNoise): BoxState[] {
  const stepS = (index: number): number => (piece[index + 1]!.frame - piece[index]!.frame) / fps;
  const states = [startBox(piece[0]!.detection, noise)];
  for (let index = 0; index < piece.length - 1; index++) {
    states.push(
      correctBox(predictBox(states[index]!, stepS(index), noise), piece[index + 1]!.detection, noise),
    );
  }
  for (let index = piece.length - 2; index >= 0; index--) {
    states[index] = smoothBox(states[index]!, states[index + 1]!, stepS(index), noise);
  }
  return states;
}
