import { crossValidatedRidge, persistence, runningMean } from './baselines.js';
import { forecastAt, type Forecasts, predictFrom, readAsProduct, type Traced } from './product.js';
import { foldsOf, readTraces, type SetName, TARGET_STEPS, type Trace } from './protocol.js';
import { change, type Score, score, withInterval } from './score.js';

export interface Folders {
  root: string;
  scratch: string;
}

export interface DataSet {
  name: SetName;
  inMm: boolean;
  traces: Trace[];
  viewings: Traced[];
  viewerFold: Map<string, number>;
  clipFold: Map<string, number>;
}

export async function openDataSet(name: SetName, { root, scratch }: Folders): Promise<DataSet> {
  const traces = readTraces(name, root);
  return {
    name,
    inMm: name === 'ceap',
    traces,
    viewings: await readAsProduct(name, traces, root, scratch),
    viewerFold: foldsOf(traces.map(({ viewer }) => viewer)),
    clipFold: foldsOf(traces.map(({ clip }) => clip)),
  };
}

/** A Markdown table of RMSE beside the baselines. Design choices were tried on folds 0 and 2. */
export class Report {
  private readonly ridge: Score;
  private readonly rows: string[][] = [];
  private readonly notes: string[] = [];

  constructor(
    private readonly title: string,
    private readonly set: DataSet,
    newClips = false,
  ) {
    const { traces, inMm } = set;
    this.ridge = score(traces, crossValidatedRidge(traces, inMm, newClips), inMm);
    this.addRow('Persistence', score(traces, persistence, inMm));
    this.addRow('Running mean', score(traces, runningMean, inMm));
    this.addRow('Ridge', this.ridge);
  }

  add(name: string, forecasts: Forecasts): Score {
    const { traces, inMm } = this.set;
    const scored = score(traces, predictFrom(forecasts), inMm);
    this.addRow(name, scored, withInterval(coverageByViewer(traces, forecasts)));
    const declined = traces.flatMap((trace) =>
      trace.origins.filter((origin) => !forecasts.get(trace)[origin]),
    );
    if (declined.length > 0)
      this.notes.push(`${name}: no forecast at ${declined.length} origins, so an older one was scored.`);
    return scored;
  }

  compare(name: string, of: Score, against: Score): void {
    this.notes.push(`${name}: ${this.changes(of, against).join('%, and on folds 1 and 3 ')}%`);
  }

  print(): void {
    const origins = this.set.traces.reduce((sum, trace) => sum + trace.origins.length, 0);
    const header = [
      '',
      ...TARGET_STEPS.map((steps) => `${steps / 10} s`),
      'Against ridge, %',
      'Folds 1 and 3',
      'In interval, %',
    ];
    const lines = [header, header.map(() => '-'), ...this.rows].map((cells) => `| ${cells.join(' | ')} |`);
    console.log([`\n${this.title} (${origins} origins)\n`, ...lines, '', ...this.notes].join('\n'));
  }

  private addRow(name: string, scored: Score, coverage = ''): void {
    const errors = scored.rmse.map((error) => error.toFixed(this.set.inMm ? 3 : 2));
    this.rows.push([
      name,
      ...errors,
      ...(scored === this.ridge ? ['', ''] : this.changes(scored, this.ridge)),
      coverage,
    ]);
  }

  private changes(of: Score, against: Score): string[] {
    const untried = [...of.byViewer.keys()].filter((viewer) => this.set.viewerFold.get(viewer) % 2 === 1);
    return [change(of, against), change(of, against, untried)];
  }
}

function coverageByViewer(traces: Trace[], forecasts: Forecasts): number[] {
  const tallies = new Map<string, { inside: number; all: number }>();
  for (const trace of traces) {
    for (const origin of trace.origins) {
      const tally = tallies.get(trace.viewer) ?? { inside: 0, all: 0 };
      tallies.set(trace.viewer, tally);
      const { low, high } = forecastAt(forecasts, trace, origin);
      for (const ahead of TARGET_STEPS.filter((steps) => !Number.isNaN(trace.pupil[origin + steps]))) {
        const outcome = trace.pupil[origin + ahead];
        tally.inside += Number(outcome >= low[ahead / 5 - 1] && outcome <= high[ahead / 5 - 1]);
        tally.all++;
      }
    }
  }
  return [...tallies.values()].map(({ inside, all }) => (100 * inside) / all);
}
