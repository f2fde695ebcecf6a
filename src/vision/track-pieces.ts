// Joins the pieces of tracks. At each frame where a piece starts, the joins that span that frame are undone
// and made again by optimal assignment. The first sweeps make only sure joins; the longer pieces that result
// have better velocities with which to judge the harder ones.
import { bisector } from 'd3-array';
import { chooseLinks, type Link } from './assignment.js';
import {
  type BoxNoise,
  type BoxState,
  type Coordinates,
  correctBox,
  joiningCost,
  predictBox,
  smoothBox,
  startBox,
} from './box-filter.js';
import type { Detection } from './boxes.js';

/** Sightings, in order, that are surely of one object. */
export type Piece = { frame: number; detection: Detection; coordinates: Coordinates }[];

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
  isStart: boolean;
  /** Among the ends of its kind, in order of frame. */
  place: number;
  /** The place of the nearest end that it could be joined to. */
  facing: number;
  opposite: End;
  /** The end that it is joined to. */
  partner: End | null;
  /** Worked out from its own piece and those behind it; null once they have changed. */
  estimate: Estimate | null;
}

interface Estimate {
  state: BoxState;
  sureness: number;
  /** For a finish, the few starts that it could be joined to. An offer lapses with the start's estimate. */
  offers: { link: Link; later: Estimate }[];
}

/** `pieces` and the result are in order of first frame. */
export function joinPieces(pieces: Piece[], fps: number, settings: JoiningSettings): Piece[] {
  const { noise, longestGapS, mostJoiningCost } = settings;
  const [starts, finishes] = endsOf(pieces);

  /** Each pair of estimates is weighed once, when the second of them is made. */
  function refresh(end: End): void {
    end.estimate = estimate(end, fps, settings);
    const others = end.isStart ? finishes : starts;
    for (let at = end.facing; at >= 0 && at < others.length; at += end.isStart ? -1 : 1) {
      const finish = end.isStart ? others[at]! : end;
      const start = end.isStart ? end : others[at]!;
      const gapS = (start.frame - finish.frame) / fps;
      if (gapS > longestGapS) break;
      const { estimate: earlier } = finish;
      const { estimate: later } = start;
      if (!earlier || !later) continue;
      const sureness = Math.min(earlier.sureness, later.sureness);
      const gapCost = gapS * settings.gapCostPerS;
      const enough = (mostJoiningCost - gapCost) * sureness;
      const mismatch = joiningCost(earlier.state, later.state, gapS, noise, enough);
      if (mismatch >= enough) continue;
      const link = { row: finish.place, column: start.place, cost: mismatch / sureness + gapCost };
      earlier.offers.push({ link, later });
    }
  }

  function rejoin(frame: number, before: End[], after: End[], mostCost: number): void {
    for (const start of after) if (!start.estimate) refresh(start);
    const links: Link[] = [];
    for (const finish of before) {
      if (!finish.estimate) refresh(finish);
      for (const { link, later } of finish.estimate!.offers) {
        const start = starts[link.column]!;
        const isFree = start.frame >= frame && spans(start, frame);
        if (link.cost < mostCost && isFree && start.estimate === later) links.push(link);
      }
    }
    const chosen = chooseLinks(links, mostCost);
    let next = 0;
    for (const finish of before) {
      const start = chosen[next]?.row === finish.place ? starts[chosen[next++]!.column]! : null;
      if (start !== finish.partner) setPartner(finish, start);
    }
  }

  const frames = new Set(starts.map((start) => start.frame));
  for (const share of SWEEPS) {
    const [finishesIn, startsIn] = [slidingWindow(finishes), slidingWindow(starts)];
    for (const frame of frames) {
      const isOpen = (end: End): boolean => spans(end, frame);
      const before = finishesIn(frame - longestGapS * fps, frame).filter(isOpen);
      const after = startsIn(frame, frame + longestGapS * fps + 1).filter(isOpen);
      if (before.length > 0) rejoin(frame, before, after, share * mostJoiningCost);
    }
  }
  return starts.filter(({ partner }) => !partner).map((start) => sightingsBehind(start, Infinity));
}

/** Whether an end is free, or its join reaches across the moment just before this frame. */
function spans({ partner, isStart }: End, frame: number): boolean {
  return !partner || partner.frame < frame === isStart;
}

function endsOf(pieces: Piece[]): [starts: End[], finishes: End[]] {
  const endOf = (piece: Piece, isStart: boolean, place: number, opposite: End): End => {
    const { frame } = piece.at(isStart ? 0 : -1)!;
    return { piece, frame, isStart, place, facing: 0, opposite, partner: null, estimate: null };
  };
  const starts = pieces.map((piece, place) => endOf(piece, true, place, null!));
  const finishes = starts.map((start) => (start.opposite = endOf(start.piece, false, 0, start)));
  finishes.sort((a, b) => a.frame - b.frame);
  const byFrame = bisector((end: End) => end.frame);
  finishes.forEach((finish, place) => {
    finish.place = place;
    finish.facing = byFrame.right(starts, finish.frame);
  });
  for (const start of starts) start.facing = byFrame.left(finishes, start.frame) - 1;
  return [starts, finishes];
}

function estimate(end: End, fps: number, { noise, joiningEvidence }: JoiningSettings): Estimate {
  const sightings = sightingsBehind(end, CONTEXT_SIGHTINGS);
  const evidence = evidenceOf(sightings);
  const state = end.isStart
    ? smoothPiece(sightings, fps, noise)[0]!
    : filterPiece(sightings, fps, noise).at(-1)!;
  return { state, sureness: evidence / (evidence + joiningEvidence), offers: [] };
}

export function evidenceOf(piece: Piece): number {
  return piece.reduce((total, { detection }) => total + detection.score, 0);
}

/** Those nearest to an end, in its own piece and the pieces that are joined on behind it. They are in order of frame. */
function sightingsBehind(first: End, most: number): Piece {
  const { isStart } = first;
  const sightings: Piece = [];
  for (let end: End | null = first; end && sightings.length < most; end = end.opposite.partner) {
    const { piece } = end;
    for (let at = 0; at < piece.length && sightings.length < most; at++) {
      sightings.push(piece[isStart ? at : piece.length - 1 - at]!);
    }
  }
  return isStart ? sightings : sightings.reverse();
}

function setPartner(finish: End, start: End | null): void {
  for (const end of [finish.partner, start?.partner, finish, start]) if (end) release(end);
  if (!start) return;
  finish.partner = start;
  start.partner = finish;
}

/** Undoes an end's join, and the estimates of the far ends behind it that look across that place. */
function release(end: End): void {
  end.partner = null;
  let between = 0;
  for (let near: End | null = end; near; near = near.opposite.partner) {
    between += near.piece.length;
    if (between >= CONTEXT_SIGHTINGS) break;
    near.opposite.estimate = null;
  }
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
  const states = [startBox(piece[0]!.coordinates, noise)];
  for (let index = 1; index < piece.length; index++) {
    const { frame, coordinates } = piece[index]!;
    const predicted = predictBox(states[index - 1]!, (frame - piece[index - 1]!.frame) / fps, noise);
    states.push(correctBox(predicted, coordinates, noise));
  }
  return states;
}

/** The state at each sighting, given all of them. */
export function smoothPiece(piece: Piece, fps: number, noise: BoxNoise): BoxState[] {
  const states = filterPiece(piece, fps, noise);
  for (let index = piece.length - 2; index >= 0; index--) {
    smoothBox(
      states[index]!,
      states[index + 1]!,
      (piece[index + 1]!.frame - piece[index]!.frame) / fps,
      noise,
    );
  }
  return states;
}
