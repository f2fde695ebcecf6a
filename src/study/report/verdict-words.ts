import { counted } from '../../text/counted.js';
import type { Finding, Findings } from '../findings.js';
import { FEWEST_VIEWERS, type Lead, MOST_FURTHER_VIEWERS, type Verdict } from '../verdict.js';
import { inWords, twoPlaces } from './words.js';

/** The report's answer, as its first screen and `fovea report` give it. */
export interface Headline {
  title: string;
  detail: string;
  winner: string | null;
  /** About how many more viewers would settle it, if that is known. */
  moreViewers: number | null;
  basis: 'attention' | 'ratings' | null;
  source: string | null;
  /** No real viewer's data decided it. */
  isTest: boolean;
}

export const OUTCOME_WORDS: Record<Lead['outcome'], string> = {
  clear: 'clear',
  'too few': 'too few viewers',
  'one order': 'always in one order',
  'within brightness': 'brightness could explain it',
  'too close': 'too close to call',
};

export function headlineOf(findings: Findings): Headline {
  const { deciding, all } = findings;
  if (!deciding) {
    const isTest = all.length > 0 && all.every((finding) => finding.isTest);
    return { ...undecided(findings), winner: null, moreViewers: null, basis: null, source: null, isTest };
  }
  const { verdict, question, source, isTest } = deciding;
  return {
    title: verdictTitle(verdict),
    detail: verdictDetail(deciding),
    winner: verdict.winner,
    moreViewers: verdict.leads[0]?.moreViewers ?? null,
    basis: question ? 'ratings' : 'attention',
    source,
    isTest,
  };
}

export function verdictTitle({ winner, standings, unseen }: Verdict): string {
  if (winner !== null) return `Winner: ${winner}`;
  return standings.length + unseen.length < 2 ? 'Nothing to compare' : 'Too close to call';
}

function verdictDetail({ verdict, question }: Finding): string {
  const { standings, leads, unseen } = verdict;
  if (unseen.length > 0)
    return `There is no usable data yet for ${unseen.map(quoted).join(', ')}. Run more viewers.`;
  const [lead] = leads;
  const leader = quoted(standings[0]!.name);
  if (!lead) return `${leader} is the only one.`;
  const { gap, rival, outcome, lightAllowance } = lead;
  if (!gap || outcome === 'too few') {
    return `There are too few viewers to judge. It takes at least ${FEWEST_VIEWERS} for each, and a dozen is a usual start.`;
  }
  const unit = question ? 'rating points' : 'attention points';
  const ahead = `${leader} is ahead of ${quoted(rival)} by ${inWords(gap, twoPlaces).replace(/^\S+/, `$& ${unit}`)}`;
  if (outcome === 'clear') return `${ahead}${leads.length > 1 ? ', and clearly ahead of the rest' : ''}.`;
  if (outcome === 'one order')
    return `${ahead}, but everyone saw them in the same order, which could be the cause.`;
  const doubt =
    outcome === 'within brightness'
      ? `but their difference in brightness could account for ${twoPlaces(lightAllowance)} of that`
      : 'which chance could explain';
  return `${ahead}, ${doubt}. ${whatWouldSettle(lead)}`;
}

function whatWouldSettle({ moreViewers, gap, lightAllowance }: Lead): string {
  if (moreViewers !== null) {
    const rough = moreViewers > 20 ? Number(moreViewers.toPrecision(moreViewers > 100 ? 1 : 2)) : moreViewers;
    return `About ${counted(rough, 'more viewer')} would settle it, if the gap holds.`;
  }
  const needed = `It would take over ${counted(MOST_FURTHER_VIEWERS, 'more viewer')} to settle so small a gap`;
  if (gap!.mean > lightAllowance || lightAllowance === 0) return `${needed}, so choose on other grounds.`;
  return `${needed}, since it is less than their difference in brightness could cause. Match their brightness, or go by ratings.`;
}

function undecided({ study, counted: digests, all }: Findings): Pick<Headline, 'title' | 'detail'> {
  if (study && digests.length === 0) {
    return { title: 'No result yet', detail: 'Nobody has completed this study.' };
  }
  if (study) {
    const detail =
      study.mode === 'stream'
        ? 'A stream chooses its clips by the eyes, so only ratings can judge its conditions, and there are none. The eye measures are compared below.'
        : 'It takes an eye tracker or ratings to name a winner, and this study has usable data from neither.';
    return { title: 'No winner can be named', detail };
  }
  const [topics] = all;
  if (!topics) return { title: 'No eye data', detail: 'No eyes were measured while a clip was on screen.' };
  const { standings, winner } = topics.verdict;
  if (standings.length < 2)
    return { title: `One topic: ${standings[0]!.name}`, detail: 'Its clips are compared below.' };
  if (topics.viewers >= FEWEST_VIEWERS) {
    return {
      title: winner === null ? 'Topics: too close to call' : `Most attention: ${winner}`,
      detail: verdictDetail(topics),
    };
  }
  const detail = `This describes ${counted(topics.viewers, 'viewer')}, and tests nothing: a gap of this size may be chance.`;
  return { title: `Most attention: ${standings[0]!.name}`, detail };
}

export function quoted(name: string): string {
  return `“${name}”`;
}
