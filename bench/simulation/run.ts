// Measures the queue on simulated viewers. See docs/simulation.md.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { parseSeed, wholeNumberFrom } from '../../src/cli/command.js';
import { locateHome } from '../../src/files/home.js';
import { runTrials } from '../../src/headless/pool.js';
import type { Trial, TrialResult } from '../../src/headless/simulator.js';
import { type Footing, prepareFooting } from './footing.js';
import { type Condition, type Line, SCENARIOS } from './scenarios.js';
import { DATA } from '../support.js';

const options = new Command('bench/simulation/run.ts')
  .addOption(new Option('--only <scenarios...>', 'what to measure').choices(Object.keys(SCENARIOS)))
  .option('--seed <n>', 'the first seed; tune from 1000000 up', parseSeed, 0)
  .option('--seeds <n>', 'how many', wholeNumberFrom(1, 100_000), 400)
  .option('--settings <json>', 'changes to the default settings', (text) => JSON.parse(text), {})
  .option('--real <folder>', 'real footage, a sub-folder per topic', `${DATA}/video/animals`)
  .option('--detector <name>', 'for the real footage')
  .option('--home <folder>', 'where the clips are ingested', join(tmpdir(), 'fovea-bench-simulation'))
  .option('--jobs <n>', 'processes', wholeNumberFrom(1, 256))
  .option('--keep <file>', 'keep sessions here, and reuse them; delete it when their code changes')
  .option('--keep-policies <names...>', 'whose sessions to keep', ['oracle', 'random'])
  .parse()
  .opts();

const known = new Map<string, TrialResult>(
  options.keep && existsSync(options.keep)
    ? readFileSync(options.keep, 'utf8')
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    : [],
);
const spent = { sessions: 0, cpuS: 0 };

async function run(footage: string, { stage }: Footing, condition: Condition): Promise<TrialResult[]> {
  const isControl = ['oracle', 'random'].includes(condition.policy);
  const trials = Array.from({ length: options.seeds }, (_, index): Trial => ({
    seed: options.seed + index,
    durationS: 600,
    ...condition,
    ...(isControl
      ? {}
      : {
          settings: { ...options.settings, ...condition.settings },
        }),
  }));
  const keyOf = (trial: Trial): string => footage + JSON.stringify(trial);
  await runTrials(
    stage,
    trials.filter((trial) => !known.has(keyOf(trial))),
    {
      jobs: options.jobs,
      onResult(trial, result) {
        known.set(keyOf(trial), result);
        spent.sessions++;
        spent.cpuS += result.cpuS;
        if (options.keep && options.keepPolicies.includes(trial.policy))
          appendFileSync(options.keep, `${JSON.stringify([keyOf(trial), result])}\n`);
      },
    },
  );
  return trials.map((trial) => known.get(keyOf(trial))!);
}

function format({ name, value, unit, atLeast, atMost, note }: Line): string {
  if (!value) return `${name}: nothing to measure`;
  const scaled = (number: number): string =>
    unit === 'x' ? number.toFixed(number > 10 ? 0 : 3) : (100 * number).toFixed(1);
  const interval = value.low === null ? '' : ` (${scaled(value.low)} to ${scaled(value.high!)})`;
  const target = atLeast ?? atMost;
  const isMet = atLeast === undefined ? Math.abs(value.mean) <= atMost! : value.mean >= atLeast;
  const verdict = target === undefined ? '' : `, target ${scaled(target)} ${isMet ? 'met' : 'MISSED'}`;
  return `${name}: ${scaled(value.mean)}${unit}${interval}${verdict}${note ? `  [${note}]` : ''}`;
}

console.log(
  `Simulated viewers, seeds ${options.seed} to ${options.seed + options.seeds - 1}, 95% intervals, on ${cpus()[0]?.model}`,
);
const home = locateHome(options.home);
const footings = new Map<string, Footing>();
for (const name of options.only ?? Object.keys(SCENARIOS)) {
  const { footage = 'demo', measure } = SCENARIOS[name]!;
  const footing =
    footings.get(footage) ??
    (await prepareFooting(home, footage === 'real' ? options.real : undefined, options.detector));
  footings.set(footage, footing);
  for (const line of await measure((condition) => run(footage, footing, condition), footing))
    console.log(format(line));
}
console.log(
  `${spent.sessions} sessions took ${spent.cpuS.toFixed(0)} CPU s, and ${process.uptime().toFixed(0)} s in all.`,
);
