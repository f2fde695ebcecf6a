import { type Interval, meanInterval, ratioInterval } from '../math/interval.js';
import type { Score, ScoredPart } from './scorecard.js';

/** Each session's mean enjoyment, or null if the viewer did not tell it. */
export function enjoyments(scores: ScoredPart[]): number[] | null {
  const told = scores.flatMap(({ enjoyment }) => enjoyment ?? []);
  return told.length === scores.length ? told : null;
}

/** Enjoyment less that under a baseline. Sessions are paired by index, and so by seed. */
export function advantage(scores: Score[], baseline: Score[]): Interval | null {
  const differences = pairedDifferences(scores, baseline);
  return differences && meanInterval(differences);
}

/**
 * What a policy gains over `baseline`, as a share of what the oracle gains over `random`.
 * Null where there is nothing to gain.
 */
export function gain(scores: Score[], random: Score[], oracle: Score[], baseline = random): Interval | null {
  const [gained, possible] = [pairedDifferences(scores, baseline), pairedDifferences(oracle, random)];
  return gained && possible && meanInterval(possible).mean > 1e-6 ? ratioInterval(gained, possible) : null;
}

function pairedDifferences(scores: Score[], baseline: Score[]): number[] | null {
  const [own, other] = [enjoyments(scores), enjoyments(baseline)];
  return own && other && own.map((value, index) => value - other[index]!);
}
