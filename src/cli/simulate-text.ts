import type { Interval } from '../math/interval.js';
import type { PolicySummary } from '../headless/summary.js';
import type { SimulationReport } from '../headless/simulate.js';
import { counted } from '../text/counted.js';
import { fixed } from '../text/numbers.js';

const MOST_TOPICS = 12;

export function titleOf(
  { viewer, minutes, seed, seeds, clipCount }: SimulationReport,
  source: string,
): string {
  const which = seeds === 1 ? `seed ${seed}` : `seeds ${seed} to ${seed + seeds - 1}`;
  return `Simulated viewer ${viewer}: ${counted(minutes, 'minute')}, ${which}, ${counted(clipCount, 'clip')} of ${source}`;
}

/** A column for each policy, and a row for each measure that any of them has. */
export function describeSimulation(report: SimulationReport, source: string): string {
  const { policies, seeds, sessionId } = report;
  const row = (
    name: string,
    pick: (policy: PolicySummary) => Interval | null,
    style: (value: number) => string,
  ): string[][] =>
    policies.some(pick) ? [[name, ...policies.map((policy) => describeInterval(pick(policy), style))]] : [];
  const { topicShare } = policies[0]!;
  const topics = report.topics.toSorted((a, b) => topicShare[b]!.mean - topicShare[a]!.mean);
  const rows = [
    ['', ...policies.map(({ policy }) => policy)],
    ...row('True enjoyment', ({ enjoyment }) => enjoyment, decimals),
    ...row('Over random', ({ overRandom }) => overRandom, decimals),
    ...row("Share of the oracle's gain", ({ gain }) => gain, percent),
    ...row('Colour distance at cuts', ({ colourDistance }) => colourDistance, decimals),
    ...row('Gaze to incoming subject', ({ gazeDistance }) => gazeDistance, decimals),
    ...topics
      .slice(0, MOST_TOPICS)
      .flatMap((topic) => row(`Time on ${topic}`, (policy) => policy.topicShare[topic]!, percent)),
  ];
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((cells) => cells[column]!.length)));
  const notes = [
    topics.length > MOST_TOPICS && `${counted(topics.length - MOST_TOPICS, 'more topic')} in --json.`,
    seeds > 1
      ? '± gives the 95% interval over seeds.'
      : 'Add --seeds 40 to compare policies, with intervals.',
    !policies[0]!.enjoyment && 'To be scored, a viewer module also returns enjoyment from watch.',
    sessionId && `Recorded as session ${sessionId}.`,
  ];
  const lines = rows.map((cells) =>
    cells
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('   ')
      .trimEnd(),
  );
  return [titleOf(report, source), '', ...lines, '', ...notes.filter(Boolean)].join('\n');
}

function describeInterval(interval: Interval | null, style: (value: number) => string): string {
  if (!interval) return '';
  const { mean, high } = interval;
  return high === null || high - mean < 1e-9 ? style(mean) : `${style(mean)} ± ${style(high - mean)}`;
}

const decimals = (value: number): string => value.toFixed(3);
const percent = (share: number): string => fixed(0, '%', '-')(100 * share);
