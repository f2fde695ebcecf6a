// A winner must beat every rival at the two-sided 5% level. Testing only the leader in this way
// needs no correction for the number of rivals, since it must pass its hardest test.
import { mean } from 'simple-statistics';
import { studentQuantile } from '../math/interval.js';
import { estimateGap, estimateMean, type GroupEstimate } from './estimates.js';

export const FEWEST_VIEWERS = 3;
export const MOST_FURTHER_VIEWERS = 1000;
/** The normal quantile for a chance of 80%. */
const POWER_QUANTILE = 0.8416;

export interface Score {
  /** Scores with the same key are paired: one viewer's, or a yoked pair's. */
  pair: string;
  groups: string[];
  value: number;
  /** The place in the viewer's order, counted from its middle. */
  place?: number;
  /** How far a plausible error in the light correction would move the value. */
  lightDoubt?: number;
}

export interface Contender {
  name: string;
  scores: Score[];
}

export interface Contest {
  contenders: Contender[];
  /** Whether each viewer met every contender. */
  isWithinViewers: boolean;
  /** A floor for the spread of scores, so that a few equal answers on a coarse scale prove nothing. */
  leastSd?: number;
}

export interface Standing extends Contender {
  estimate: GroupEstimate;
}

/** The leader less one rival. */
export interface Lead {
  rival: string;
  /** Null if no viewer met both. */
  gap: GroupEstimate | null;
  isPaired: boolean;
  /** The part of the gap that brightness could account for. The interval must clear it. */
  lightAllowance: number;
  outcome: 'clear' | 'too few' | 'one order' | 'within brightness' | 'too close';
  /** For an 80% chance of settling it, if the gap is real. Null if over `MOST_FURTHER_VIEWERS`, or unknown. */
  moreViewers: number | null;
}

export interface Verdict {
  /** Best first. A contender without scores is left out, and named in `unseen`. */
  standings: Standing[];
  unseen: string[];
  /** The hardest to settle first. */
  leads: Lead[];
  winner: string | null;
}

export function judge(contest: Contest): Verdict {
  const standings = contest.contenders
    .filter(({ scores }) => scores.length > 0)
    .map((contender) => ({ ...contender, estimate: estimateOf(contender.scores, 'value', contest.leastSd) }))
    .sort((a, b) => b.estimate.mean - a.estimate.mean);
  const unseen = contest.contenders.filter(({ scores }) => scores.length === 0).map(({ name }) => name);
  const [leader, ...rivals] = standings;
  const leads = rivals.map((rival) => leadOver(leader!, rival, contest));
  const difficulty = ({ outcome, moreViewers }: Lead): number =>
    outcome === 'clear' ? 0 : (moreViewers ?? MOST_FURTHER_VIEWERS + 1);
  leads.sort((a, b) => difficulty(b) - difficulty(a));
  const isWon = leads.length > 0 && unseen.length === 0 && leads.every(({ outcome }) => outcome === 'clear');
  return { standings, unseen, leads, winner: isWon ? leader!.name : null };
}

/** The same contest among the viewers who carry one label. */
export function withinGroup(contest: Contest, group: string): Contest {
  const contenders = contest.contenders.map(({ name, scores }) => ({
    name,
    scores: scores.filter(({ groups }) => groups.includes(group)),
  }));
  return { ...contest, contenders };
}

function estimateOf(scores: Score[], field: 'value' | 'lightDoubt', leastSd = 0): GroupEstimate {
  const places = scores.map(({ place = 0 }) => place);
  return estimateMean(
    scores.map((score) => score[field] ?? 0),
    places,
    leastSd,
  );
}

function leadOver(leader: Standing, rival: Standing, contest: Contest): Lead {
  const { isWithinViewers, leastSd = 0 } = contest;
  const differences = pairedDifferences(leader.scores, rival.scores);
  const isPaired = isWithinViewers || differences.length >= FEWEST_VIEWERS;
  const lead = { rival: rival.name, isPaired, lightAllowance: 0, moreViewers: null };
  if (isPaired && differences.length === 0) return { ...lead, gap: null, outcome: 'too few' };

  const gap = isPaired
    ? estimateOf(differences, 'value', leastSd * Math.SQRT2)
    : estimateGap(leader.estimate, rival.estimate);
  const fewest = isPaired ? gap.viewers : Math.min(leader.scores.length, rival.scores.length);
  if (fewest < FEWEST_VIEWERS || gap.low === null) return { ...lead, gap, outcome: 'too few' };
  const places = differences.map(({ place }) => place!);
  if (isPaired && mean(places) !== 0 && new Set(places).size === 1)
    return { ...lead, gap, outcome: 'one order' };

  const lightAllowance = isPaired ? Math.abs(estimateOf(differences, 'lightDoubt').mean) : 0;
  if (gap.low > lightAllowance) return { ...lead, gap, lightAllowance, outcome: 'clear' };
  // Between viewers, each condition grows alike, since assignment is in balance.
  const viewers = isWithinViewers ? gap.viewers : contest.contenders.flatMap(({ scores }) => scores).length;
  return {
    ...lead,
    gap,
    lightAllowance,
    outcome: gap.low > 0 ? 'within brightness' : 'too close',
    moreViewers: viewersToSettle(gap, gap.mean - lightAllowance, viewers),
  };
}

function pairedDifferences(first: Score[], second: Score[]): Score[] {
  const partners = new Map(second.map((score) => [score.pair, score]));
  return first.flatMap((score) => {
    const partner = partners.get(score.pair);
    if (!partner) return [];
    const less = (field: 'value' | 'place' | 'lightDoubt'): number =>
      (score[field] ?? 0) - (partner[field] ?? 0);
    return [{ ...score, value: less('value'), place: less('place'), lightDoubt: less('lightDoubt') }];
  });
}

function viewersToSettle(
  { standardError, freedom }: GroupEstimate,
  room: number,
  viewers: number,
): number | null {
  for (let more = 1; more <= MOST_FURTHER_VIEWERS && room > 0; more++) {
    const growth = (viewers + more) / viewers;
    const quantile = studentQuantile(Math.floor(freedom * growth));
    if (((quantile + POWER_QUANTILE) * standardError) / Math.sqrt(growth) <= room) return more;
  }
  return null;
}
