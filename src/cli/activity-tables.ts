import type { ActivityEvaluation } from '../analysis/activity/evaluate.js';
import type { Experiment } from '../analysis/activity/llm/experiment.js';
import type { Score } from '../analysis/activity/score.js';
import { finePercent } from '../text/numbers.js';

export function describeEvaluation({ people, classes, chance, byWindow, llm }: ActivityEvaluation): string {
  const rows = byWindow.map((score) => {
    const worst = score.byPerson.reduce((a, b) => (b.accuracy < a.accuracy ? b : a));
    return [
      `${score.windowS} s`,
      ...scoreCells(score),
      score.windowsLeftOut,
      `${finePercent(worst.accuracy)} (${worst.person})`,
    ];
  });
  return [
    `The local classifier, leaving out each of ${people} people. ${classes.length} activities, so chance is ${finePercent(chance)}.`,
    table([['Window', 'Accuracy', '95% interval', 'Windows', 'Too little gaze', 'Worst person'], ...rows]),
    ...byWindow.map((score) => confusionTable(`Local, ${score.windowS} s`, score)),
    ...(llm ? describeExperiment(llm) : []),
  ].join('\n\n');
}

function describeExperiment({ model, examplePeople, conditions }: Experiment): string[] {
  const titleOf = ({ form, shots, windowS }: (typeof conditions)[number]): string =>
    `${form}, ${shots ? 'one' : 'zero'}-shot, ${windowS} s`;
  const rows = conditions.map((condition) => [
    titleOf(condition),
    ...scoreCells(condition),
    finePercent(condition.localAccuracy),
    condition.refused + condition.invalid,
    ...[condition.inputTokens, condition.outputTokens].map((tokens) =>
      tokens === null ? '?' : Math.round(tokens / condition.answers),
    ),
  ]);
  return [
    `${model}, with examples from ${examplePeople.join(', ')} and cases from the others. Tokens are for one window.`,
    table([
      ['Prompt', 'Accuracy', '95% interval', 'Windows', 'Local', 'No class', 'Tokens in', 'Out'],
      ...rows,
    ]),
    ...conditions.map((condition) => confusionTable(titleOf(condition), condition)),
  ];
}

function scoreCells({ accuracy, interval: { low, high }, windows }: Score): (string | number)[] {
  return [finePercent(accuracy), `${Math.round(100 * low!)}–${Math.round(100 * high!)}%`, windows];
}

function confusionTable(title: string, { confusion }: Score): string {
  const rows = Object.entries(confusion);
  const counts = rows.map(([name, row]) => [name, ...Object.values(row)]);
  return `${title}\n${table([['true \\ labelled', ...Object.keys(rows[0]![1])], ...counts])}`;
}

function table(rows: (string | number)[][]): string {
  const widths = rows[0]!.map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const pad = (cell: string | number, column: number): string =>
    String(cell)[column ? 'padStart' : 'padEnd'](widths[column]!);
  return rows.map((row) => row.map(pad).join('  ')).join('\n');
}
