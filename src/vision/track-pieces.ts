// Joins the pieces of tracks. At each frame where a piece starts, the joins that span that frame are undone
// and made again by optimal assignment. The first sweeps make only sure joins; the longer pieces that result
// have better velocities with which to judge the harder ones.
import {
  type BoxNoise,
  type BoxState,
  correctBox,
  joiningCost,
  predictBox,
  smoothBox,
  startBox,
} from './box-filter.js';
import { pairUp } from './assignment.js';
import type { Detection } from './boxes.js';

/** Sightings, in order, that are surely of one object. */
export type Piece = { frame: number; detection: Detection }[];

export interface JoiningSettings {
  noise: BoxNoise;
  /** The highest `joiningCost` at which two pieces are one object. */
  mostJoiningCost: number;
  /** A piece whose scores sum to only this much costs twice as much to join. */
  joiningEvidence: number;
  /** What each second unseen adds to that cost. */
  gapCostPerS: number;
  /** How long an object may be hidden and keep its id. */
  longestGapS: number;
}

/** Shares of the highest cost. */
const SWEEPS = [0.4, 0.7, 1, 1];
/** Sightings farther than this from a piece's end hardly change its state. */
const CONTEXT_SIGHTINGS = 40;

/** One end of a piece. */
interface End {
  piece: Piece;
  frame: number;
  opposite: End;
  /** The end that it is joined to. */
  partner: End | null;
  /** Worked out from its own piece and those behind it; null once they have changed. */
  estimate: Estimate | null;
}

interface Estimate {
  state: BoxState;
  sureness: number;
  /** A pair is asked about at every frame between its two ends, in every sweep. */
  costs: Map<Estimate, number>;
}

/** `pieces` and the result are in order of first frame. */
export function joinPieces(pieces: Piece[], fps: number, settings: JoiningSettings): Piece[] {
  const { noise, longestGapS } = settings;
  const starts = pieces.map((piece) => {
    const start = { piece, frame: piece[0]!.frame, partner: null, estimate: null } as End;
    start.opposite = { piece, frame: piece.at(-1)!.frame, opposite: start, partner: null, estimate: null };
    return start;
  });
  const finishes = starts.map((start) => start.opposite).sort((a, b) => a.frame - b.frame);

  function estimate(end: End, isStart: boolean): Estimate {
    if (end.estimate) return end.estimate;
    const behind = [...chainBehind(end, CONTEXT_SIGHTINGS)].map(({ piece }) => piece);
    const sightings = isStart
      ? behind.flat().slice(0, CONTEXT_SIGHTINGS)
      : behind.reverse().flat().slice(-CONTEXT_SIGHTINGS);
    const evidence = sightings.reduce((total, { detection }) => total + detection.score, 0);
    const state = isStart
      ? smoothPiece(sightings, fps, noise)[0]!
      : filterPiece(sightings, fps, noise).at(-1)!;
    return (end.estimate = {
      state,
      sureness: evidence / (evidence + settings.joiningEvidence),
      costs: new Map(),
    });
  }

  function cost(finish: End, start: End): number {
    const gapS = (start.frame - finish.frame) / fps;
    if (gapS > longestGapS) return Infinity;
    const before = estimate(finish, false);
    const after = estimate(start, true);
    let known = before.costs.get(after);
    if (known === undefined) {
      const mismatch = joiningCost(predictBox(before.state, gapS, noise), after.state, noise);
      known = mismatch / Math.min(before.sureness, after.sureness) + gapS * settings.gapCostPerS;
      before.costs.set(after, known);
    }
    return known;
  }

  for (const share of SWEEPS) {
    const [finishesIn, startsIn] = [slidingWindow(finishes), slidingWindow(starts)];
    for (const frame of new Set(starts.map((start) => start.frame))) {
      const before = finishesIn(frame - longestGapS * fps, frame).filter(
        ({ partner }) => !partner || partner.frame >= frame,
      );
      const after = startsIn(frame, frame + longestGapS * fps + 1).filter(
        ({ partner }) => !partner || partner.frame < frame,
      );
      const costs = before.map((finish) => after.map((start) => cost(finish, start)));
      const pairs = new Map(pairUp(costs, share * settings.mostJoiningCost));
      before.forEach((finish, row) => {
        const start = after[pairs.get(row) ?? -1] ?? null;
        if (start !== finish.partner) setPartner(finish, start);
      });
    }
  }
  return starts
    .filter(({ partner }) => !partner)
    .map((start) => [...chainBehind(start)].flatMap(({ piece }) => piece));
}

/** An end, then the like ends of the pieces that are joined on behind it, until they hold enough sightings. */
function* chainBehind(first: End, enough = Infinity): Generator<End> {
  for (let end: End | null = first; end && enough > 0; end = end.opposite.partner) {
    yield end;
    enough -= end.piece.length;
  }
}

function setPartner(finish: End, start: End | null): void {
  for (const end of [finish.partner, start?.partner, finish, start]) {
    if (!end) continue;
    end.partner = null;
    // The far ends of this piece and its neighbours looked across the join.
    for (const near of chainBehind(end, CONTEXT_SIGHTINGS)) near.opposite.estimate = null;
  }
  if (start) [finish.partner, start.partner] = [start, finish];
}

/** Gives the ends from one frame up to another. They are in order, and the frames only grow. */
function slidingWindow(ends: End[]): (from: number, to: number) => End[] {
  let [first, last] = [0, 0];
  return (from, to) => {
    while (first < ends.length && ends[first]!.frame < from) first++;
    while (last < ends.length && ends[last]!.frame < to) last++;
    return ends.slice(first, last);
  };
}

/** The state at each sighting, given those up to it. */
function filterPiece(piece: Piece, fps: number, noise: BoxNoise): BoxState[] {
  const states = [startBox(piece[0]!.detection, noise)];
  for (let index = 1; index < piece.length; index++) {
    const { frame, detection } = piece[index]!;
    const predicted = predictBox(states[index - 1]!, (frame - piece[index - 1]!.frame) / fps, noise);
    states.push(correctBox(predicted, detection, noise));
  }
  return states;
}

/** The state at each sighting, given all of them. */
export function smoothPiece(piece: Piece, fps: number, noise: BoxNoise): BoxState[] {
  const states = filterPiece(piece, fps, noise);
  for (let index = piece.length - 2; index >= 0; index--) {
    const elapsedS = (piece[index + 1]!.frame - piece[index]!.frame) / fps;
    states[index] = smoothBox(states[index]!, states[index + 1]!, elapsedS, noise);
  }
  return states;
}
