// Which one outcome decides is fixed by the design and the equipment, never by which came out best.
import { attentionContest, entrantsOf, ratingContest } from './contests.js';
import type { Digest } from './digest.js';
import { isTestRun, type Panel, panelsOf } from './panel.js';
import type { Question, Study } from './study.js';
import { type Contest, judge, type Verdict } from './verdict.js';

/** One outcome, from one kind of data. */
export interface Finding {
  source: string;
  /** From simulated or recorded eyes, or from sessions with nobody's own. */
  isTest: boolean;
  /** Null for ratings. */
  panel: Panel | null;
  /** Null for attention. */
  question: Question | null;
  contest: Contest;
  verdict: Verdict;
  viewers: number;
}

export interface Findings {
  study: Study | null;
  /** The sessions that count. */
  counted: Digest[];
  panels: Panel[];
  all: Finding[];
  /** Null where nothing can name a winner. */
  deciding: Finding | null;
}

/** A session on its own is described whether or not its study counts it. */
export function findingsOf(digests: readonly Digest[], study: Study | null): Findings {
  const counted = digests.filter(({ session }) => !study || !session.leftOut);
  const panels = panelsOf(counted);
  const attention = panels.map((panel) =>
    finding(attentionContest(panel, entrantsOf(panel, study)), {
      source: panel.label,
      isTest: panel.info.source === 'simulated' || panel.info.source === 'recording',
      panel,
      question: null,
    }),
  );
  const ratings = [false, true].flatMap((isTest) => {
    const own = counted.filter((digest) => isTestRun(digest) === isTest);
    const source = isTest
      ? 'Ratings keyed in during runs with simulated or recorded eyes'
      : 'Ratings by viewers';
    return (study?.questions ?? []).map((question, index) =>
      finding(ratingContest(study!, own, index), { source, isTest, panel: null, question }),
    );
  });
  const all = [...ratings, ...attention].filter(({ viewers }) => viewers > 0);
  return { study, counted, panels, all, deciding: study && decidingOf(all, study) };
}

function decidingOf(all: Finding[], study: Study): Finding | null {
  const rated = (isTest: boolean): Finding | undefined =>
    all.find((one) => one.question === study.questions[0] && one.isTest === isTest);
  const [byPeople, byTests] = [rated(false), rated(true)];
  // A stream chooses its clips by the eyes, so the eyes cannot also be its judge.
  if (study.mode === 'stream') return byPeople ?? byTests ?? null;
  const seenBy = (source: string): Finding | undefined =>
    all.find(({ panel }) => panel?.info.source === source);
  const tracked = seenBy('pupil');
  if (tracked && 2 * tracked.viewers >= (byPeople?.viewers ?? 0)) return tracked;
  return byPeople ?? byTests ?? seenBy('simulated') ?? null;
}

function finding(
  contest: Contest,
  about: Pick<Finding, 'source' | 'isTest' | 'panel' | 'question'>,
): Finding {
  const scores = contest.contenders.flatMap((contender) => contender.scores);
  const viewers = contest.isWithinViewers ? new Set(scores.map(({ pair }) => pair)).size : scores.length;
  return { ...about, contest, verdict: judge(contest), viewers };
}
