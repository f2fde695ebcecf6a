// Speed alone cannot tell pursuit from fixation: on video much pursuit is no faster than the drift within a
// fixation. But drift is brief and aimless, and pursuit keeps going, even across small catch-up saccades. So
// the test is how far the gaze travels smoothly in the second or so around each moment.
import { FIXATION, type GazeTrace, PURSUIT } from './trace.js';
import { VelocityFit } from './velocity-fit.js';

const MIN_TRAVEL_DEG = 0.7;
/** Travel this far away in time counts 1/e. */
const MEMORY_S = 0.8;
/** Travel beyond a saccade counts this much, and half as much again beyond one of `FAR_DEG`. */
const ACROSS_SACCADE = 0.4;
const FAR_DEG = 6;
/** A catch-up saccade goes the way of the pursuit, and passes on this much more. One against it, this much less. */
const CATCH_UP_GAIN = 0.8;
/** Travel is mostly net displacement, with this share of path length for targets that turn. */
const PATH_SHARE = 0.3;
/** Any faster is no more evidence, so that one artefact cannot carry its neighbours. */
const MAX_SPEED_DEG_PER_S = 5;
/** Gaze that would need longer than this to cover the travel is at rest beside a pursuit, not part of it. */
const MAX_COVER_S = 8;
/** Velocity is fitted to a piece and its two neighbours. A shorter fit counts in proportion. */
const PIECE_S = 0.1;
const FULL_FIT_S = 0.25;
/** The eye still settles for this long after a saccade. */
const SETTLE_S = 0.02;
/** A squared speed must exceed this many times what scatter would give. */
const CHANCE_FACTOR = 3;

/** About a tenth of a second of slow gaze. */
class Piece {
  from = 0;
  to = 0;
  midS = 0;
  /** How much of the travel carries over from the piece before. */
  carry = 0;
  /** Infinity if unknown. */
  speed = 0;
  /** Its own movement, and then that of all the pieces up to it, in degrees. */
  x = 0;
  y = 0;
  path = 0;
  pastX = 0;
  pastY = 0;
  pastPath = 0;
}

export class PursuitFinder {
  /** A pool, of which the first `count` are in use. */
  private readonly pieces: Piece[] = [];
  private count = 0;
  private readonly velocity = new VelocityFit();

  /** Turns FIXATION in `labels` to PURSUIT where the gaze travels. */
  mark(trace: GazeTrace, intervalS: number, labels: Uint8Array): void {
    const { length, timeS } = trace;
    const maxGapS = Math.max(0.05, 3 * intervalS);
    this.count = 0;
    for (let from = 0, to = 1; from < length; from = to++) {
      if (labels[from] !== FIXATION) continue;
      while (to < length && labels[to] === FIXATION && timeS[to]! - timeS[to - 1]! < maxGapS) to++;
      this.addRun(trace, from, to);
    }

    let x = 0;
    let y = 0;
    let path = 0;
    for (let index = this.count - 1; index >= 0; index--) {
      const piece = this.pieces[index]!;
      const net = Math.sqrt((piece.pastX + x) ** 2 + (piece.pastY + y) ** 2);
      const travel = (1 - PATH_SHARE) * net + PATH_SHARE * (piece.pastPath + path);
      if (travel > MIN_TRAVEL_DEG && piece.speed * MAX_COVER_S >= travel) {
        for (let at = piece.from; at < piece.to; at++) labels[at] = PURSUIT;
      }
      x = (x + piece.x) * piece.carry;
      y = (y + piece.y) * piece.carry;
      path = (path + piece.path) * piece.carry;
    }
  }

  /** Cuts a run between saccades or gaps into pieces, and sums their travel forwards. */
  private addRun(trace: GazeTrace, from: number, to: number): void {
    const { timeS } = trace;
    let settled = from;
    while (settled < to - 1 && timeS[settled]! - timeS[from]! < SETTLE_S) settled++;
    const durationS = timeS[to - 1]! - timeS[settled]!;
    const count = Math.max(1, Math.min(to - settled, Math.round(durationS / PIECE_S)));
    const samplesPerPiece = (to - settled) / count;
    const pieceS = durationS / count;
    for (let index = 0; index < count; index++) {
      const previous = this.count > 0 ? this.pieces[this.count - 1]! : null;
      const piece = (this.pieces[this.count++] ??= new Piece());
      piece.from = index === 0 ? from : previous!.to;
      piece.to = settled + Math.round(samplesPerPiece * (index + 1));
      piece.midS = (timeS[piece.from]! + timeS[piece.to - 1]!) / 2;

      const fitFrom = index === 0 ? settled : Math.max(settled, previous!.from);
      const fitTo = Math.min(to, settled + Math.round(samplesPerPiece * (index + 2)));
      this.measure(
        piece,
        this.velocity.fit(trace, fitFrom, fitTo),
        pieceS,
        timeS[fitTo - 1]! - timeS[fitFrom]!,
      );

      piece.carry = previous ? Math.exp((previous.midS - piece.midS) / MEMORY_S) : 0;
      if (previous && index === 0) piece.carry *= carryAcrossSaccade(trace, previous, piece);
      piece.pastX = piece.x + (previous ? piece.carry * previous.pastX : 0);
      piece.pastY = piece.y + (previous ? piece.carry * previous.pastY : 0);
      piece.pastPath = piece.path + (previous ? piece.carry * previous.pastPath : 0);
    }
  }

  private measure(piece: Piece, fit: VelocityFit, pieceS: number, fitS: number): void {
    const fitted = Math.sqrt(fit.xDegPerS ** 2 + fit.yDegPerS ** 2);
    const speed = fitted > 0 ? Math.max(0, fitted - (CHANCE_FACTOR * fit.chanceSquared) / fitted) : 0;
    piece.speed = fit.chanceSquared < Infinity ? speed : Infinity;
    piece.path = Math.min(speed, MAX_SPEED_DEG_PER_S) * pieceS * Math.min(1, fitS / FULL_FIT_S);
    piece.x = speed > 0 ? (piece.path * fit.xDegPerS) / fitted : 0;
    piece.y = speed > 0 ? (piece.path * fit.yDegPerS) / fitted : 0;
  }
}

function carryAcrossSaccade({ xDeg, yDeg }: GazeTrace, before: Piece, after: Piece): number {
  const jumpX = xDeg[after.from]! - xDeg[before.to - 1]!;
  const jumpY = yDeg[after.from]! - yDeg[before.to - 1]!;
  const slowX = before.x + after.x;
  const slowY = before.y + after.y;
  const jumpSquared = jumpX * jumpX + jumpY * jumpY;
  const cosine =
    (jumpX * slowX + jumpY * slowY) / Math.sqrt(jumpSquared * (slowX * slowX + slowY * slowY)) || 0;
  return (ACROSS_SACCADE * (1 + CATCH_UP_GAIN * cosine)) / (1 + jumpSquared / FAR_DEG ** 2);
}
