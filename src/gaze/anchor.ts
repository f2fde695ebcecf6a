import { MAX_BACKWARD_S, MAX_FORWARD_S } from './timeline.js';

/** A longer gap is taken for a clock that was set forward, and is closed. */
const MAX_GAP_S = 3600;

/** Shifts time so that it carries on where its clock jumps. */
export class Anchor {
  /** Add this to the time last given to `follow`. */
  shiftS = 0;
  private latestS = NaN;

  /** Says whether the clock jumped to this time. A restart is a jump however small. */
  follow(timeS: number, isRestart = false): boolean {
    const stepS = timeS + this.shiftS - this.latestS;
    const isJump = stepS < -MAX_BACKWARD_S || stepS > MAX_GAP_S || (isRestart && stepS <= 0);
    if (isJump) {
      // A clock that comes back to where it was needs no shift. Whole tenths keep steps in line with the input's.
      const isBack = !isRestart && this.shiftS !== 0 && Math.abs(timeS - this.latestS) < MAX_FORWARD_S;
      this.shiftS = isBack ? 0 : Math.floor((this.latestS - timeS) * 10 + 1.001) / 10;
    }
    if (isJump || !(timeS + this.shiftS <= this.latestS)) this.latestS = timeS + this.shiftS;
    return isJump;
  }
}
