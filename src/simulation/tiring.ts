import { between } from '../math/draws.js';
import type { Random } from '../math/random.js';
import { clamp } from '../math/scalar.js';

/** How a person tires of one topic. Their load is seconds of it, less what rest has taken away. */
export interface Tiring {
  style: TiringStyle;
  /** What this load takes from enjoyment. */
  weariness(loadS: number): number;
  /** The load that is left after a rest. */
  rested(loadS: number, restS: number): number;
}

export const TIRING_STYLES = ['gradual', 'sudden', 'lasting'] as const;
export type TiringStyle = (typeof TIRING_STYLES)[number];

/** Tires from the first second on, and is half as keen after `patienceS`. Rest restores it. */
export function gradualTiring(patienceS: number, recoveryS: number): Tiring {
  return {
    style: 'gradual',
    weariness: (loadS) => loadS / (loadS + patienceS),
    rested: restCurve(patienceS, recoveryS),
  };
}

const SUDDEN_FALL_S = 25;
const SUDDEN_DEPTH = 1.5;

/** Fully keen for `patienceS`, and soon after that likes even a favourite less than anything fresh. */
export function suddenTiring(patienceS: number, recoveryS: number): Tiring {
  return {
    style: 'sudden',
    weariness: (loadS) => SUDDEN_DEPTH * clamp((loadS - patienceS) / SUDDEN_FALL_S, 0, 1),
    rested: restCurve(patienceS, recoveryS),
  };
}

/** Tires slowly, is half as keen after `patienceS`, and does not recover within a session. */
export function lastingTiring(patienceS: number): Tiring {
  return {
    style: 'lasting',
    weariness: (loadS) => 0.5 * Math.sqrt(loadS / patienceS),
    rested: (loadS) => loadS,
  };
}

export function drawTiring(random: Random, style: TiringStyle): Tiring {
  if (style === 'gradual') return gradualTiring(between(random, 120, 300), between(random, 90, 180));
  if (style === 'sudden') return suddenTiring(between(random, 80, 180), between(random, 90, 180));
  return lastingTiring(between(random, 400, 900));
}

/** The load's square root falls evenly, so that a load of `patienceS` is gone after `recoveryS`. */
function restCurve(patienceS: number, recoveryS: number): Tiring['rested'] {
  const fallPerS = Math.sqrt(patienceS) / recoveryS;
  return (loadS, restS) => Math.max(0, Math.sqrt(loadS) - fallPerS * restS) ** 2;
}
