import { clamp } from '../math/scalar.js';
import type { Listing } from './listing.js';
import { type Option, USUAL_LENGTH_S } from './policy.js';
import type { Settings } from './settings.js';

/** Cuts this far apart cannot flash on their own, whatever a policy asks for. */
const LEAST_LENGTH_S = 0.5;

/** A whole video takes in its other shots, so it is refused if that would bring in one that flashes. */
export function playsWhole({ whole }: Option, { footage, shot }: Listing): boolean {
  return whole === true && (shot.flashes || !footage.header.shots.some(({ flashes }) => flashes));
}

/** The frame after the last that an option may play. `isOpenEnded` means that the policy will say when to go. */
export function endFrame(
  option: Option,
  listing: Listing,
  fromFrame: number,
  isOpenEnded: boolean,
  { shortestS, longestS }: Settings,
): number {
  if (playsWhole(option, listing)) return listing.footage.header.frameCount;
  const lengthS = option.lengthS ?? (isOpenEnded ? longestS : clamp(USUAL_LENGTH_S, shortestS, longestS));
  const frames = Math.max(1, Math.round(Math.max(LEAST_LENGTH_S, lengthS) * listing.fps));
  return Math.min(listing.shot.toFrame, fromFrame + frames);
}
