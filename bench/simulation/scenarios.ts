// Each scenario names the sessions that it needs, and turns their results into lines of the report.
import { mean } from 'simple-statistics';
import { type Interval, meanInterval, ratioInterval } from '../../src/math/interval.js';
import { builtInViewer, VIEWER_KINDS } from '../../src/simulation/built-in-viewers.js';
import { gain } from '../../src/simulation/comparison.js';
import { PART_S, type ScoredPart, topicShare } from '../../src/simulation/scorecard.js';
import { TASTE_CHANGES_AT_S } from '../../src/simulation/tastes.js';
import { TIRING_STYLES } from '../../src/simulation/tiring.js';
import { ORACLE, type Trial, type TrialResult } from '../../src/headless/simulator.js';
import type { Footing } from './footing.js';

export type Condition = Omit<Trial, 'seed' | 'durationS'> & { durationS?: number };

export interface Line {
  name: string;
  value: Interval | null;
  unit: '%' | ' points' | 'x';
  atLeast?: number;
  /** For the size of the value. */
  atMost?: number;
  note?: string;
}

export interface Scenario {
  footage?: 'real';
  measure(run: (condition: Condition) => Promise<TrialResult[]>, footing: Footing): Promise<Line[]>;
}
type Run = Parameters<Scenario['measure']>[0];

// Blinks show in the pupil's gaps, so on pupil alone they are made to say nothing of interest.
const PUPIL_ALONE = { signals: 'pupil', physiology: { blinkRestraint: 0 } } as const;
// The controls never use a forecast, so leaving it out only saves time.
const control = (viewer: string, policy: string): Condition => ({
  viewer,
  policy,
  ...PUPIL_ALONE,
  settings: { useForecast: false },
});

async function gainLine(run: Run, name: string, condition: Condition, atLeast?: number): Promise<Line> {
  const { viewer } = condition;
  const all = [
    await run(condition),
    await run(control(viewer, 'random')),
    await run({ viewer, policy: ORACLE }),
  ] as const;
  const byStyle = TIRING_STYLES.flatMap((style, index) => {
    const [own, random, oracle] = all.map((results) =>
      results.filter(({ seed }) => seed % TIRING_STYLES.length === index),
    );
    return own!.length > 0
      ? `${style} ${(100 * (gain(own!, random!, oracle!)?.mean ?? NaN)).toFixed(0)}%`
      : [];
  });
  return { name, value: gain(...all), unit: '%', atLeast, note: byStyle.join(', ') };
}

function gainScenario(name: string, condition: Omit<Condition, 'policy'>, atLeast?: number): Scenario {
  return {
    measure: async (run) => [await gainLine(run, name, { ...condition, policy: 'adaptive' }, atLeast)],
  };
}

function ablation(part: string, setting: string, eyes = {}): Scenario {
  return {
    async measure(run) {
      const [viewer, policy] = ['one-favourite', 'adaptive'];
      const [whole, without] = [
        await run({ viewer, policy, ...eyes }),
        await run({ viewer, policy, ...eyes, settings: { [setting]: false } }),
      ];
      const value = gain(
        whole,
        await run(control(viewer, 'random')),
        await run({ viewer, policy: ORACLE }),
        without,
      );
      return [{ name: `Gain added by ${part}`, value, unit: ' points' }];
    },
  };
}

function darkness(name: string, condition: (footing: Footing) => Partial<Condition>): Scenario {
  return {
    async measure(run, footing) {
      const viewer = 'no-preference';
      const shares = (results: TrialResult[]): number[] =>
        results.map((result) => topicShare([result], footing.darkest));
      const random = shares(await run(control(viewer, 'random')));
      const own = shares(await run({ viewer, policy: 'adaptive', ...condition(footing) }));
      const value = meanInterval(own.map((share, index) => share - random[index]!));
      const isControl = condition(footing).policy !== undefined;
      return [
        {
          name: `Darkest topic's share less random's, ${name}`,
          value,
          unit: ' points',
          atMost: isControl ? undefined : 0.05,
        },
      ];
    },
  };
}

const offPrior =
  (factor: number) =>
  (footing: Footing): Partial<Condition> => ({
    signals: 'pupil',
    physiology: { ...PUPIL_ALONE.physiology, lightGain: factor * footing.priorLightGain },
  });

function leads(parts: ScoredPart[], topic: string, topics: string[]): number {
  return Number(
    topics.every((other) => other === topic || topicShare(parts, other) < topicShare(parts, topic)),
  );
}

export const SCENARIOS: Record<string, Scenario> = {
  favourite: gainScenario('Gain, one favourite, gaze and pupil', { viewer: 'one-favourite' }, 0.7),
  'favourite-pupil': gainScenario(
    'Gain, one favourite, pupil alone',
    { viewer: 'one-favourite', ...PUPIL_ALONE },
    0.5,
  ),
  graded: gainScenario('Gain, graded tastes, gaze and pupil', { viewer: 'graded' }, 0.6),
  'graded-pupil': gainScenario('Gain, graded tastes, pupil alone', { viewer: 'graded', ...PUPIL_ALONE }, 0.4),
  uncalibrated: gainScenario('Gain, one favourite, pupil alone, no brightness sequence', {
    viewer: 'one-favourite',
    ...PUPIL_ALONE,
    brightnessSequence: false,
  }),
  calm: gainScenario('Gain, a taste for calm, gaze and pupil', { viewer: 'calm-lover' }),
  classic: {
    measure: async (run) => [
      await gainLine(run, 'Gain of classic, one favourite', control('one-favourite', 'classic')),
      await gainLine(run, 'Gain of classic, graded tastes', control('graded', 'classic')),
    ],
  },
  'no-forecast': ablation('the LSTM', 'useForecast'),
  'no-light': ablation('light correction', 'useLightCorrection'),
  'no-gaze': ablation('gaze', 'useGaze'),
  'no-satiation': ablation('satiation', 'useSatiation'),
  'dark-uncalibrated': darkness('20% over the prior, no brightness sequence', (footing) => ({
    ...offPrior(1.2)(footing),
    brightnessSequence: false,
  })),
  dark: darkness('gaze and pupil', () => ({})),
  'dark-weak': darkness('light response 20% under the prior', offPrior(0.8)),
  'dark-strong': darkness('light response 20% over the prior', offPrior(1.2)),
  'dark-classic': darkness('classic', () => control('no-preference', 'classic')),
  brightest: {
    async measure(run, { brightest, topics }) {
      const results = await run({ viewer: `likes:${brightest}`, policy: 'adaptive', ...PUPIL_ALONE });
      const value = meanInterval(results.map((result) => leads([result], brightest, topics)));
      return [{ name: 'Brightest favourite wins, pupil alone', value, unit: '%', atLeast: 0.8 }];
    },
  },
  change: {
    async measure(run, { topics }) {
      // The engine does not know when a session will end, so the minutes after the third change nothing.
      const [fromS, toS] = [TASTE_CHANGES_AT_S + 120, TASTE_CHANGES_AT_S + 180];
      const results = await run({ viewer: 'changing-taste', policy: 'adaptive', durationS: toS });
      const wins = results.map(({ seed, parts }) => {
        const { taste } = builtInViewer(VIEWER_KINDS['changing-taste'], { seed, topics }).character;
        return leads(
          parts.slice(fromS / PART_S, toS / PART_S),
          topics.find((topic) => taste(topic, 0, toS) > 0)!,
          topics,
        );
      });
      return [
        { name: 'New favourite leads the third minute', value: meanInterval(wins), unit: '%', atLeast: 0.8 },
      ];
    },
  },
  cuts: {
    footage: 'real',
    async measure(run) {
      const viewer = 'one-favourite';
      const adaptive = await run({ viewer, policy: 'adaptive' });
      const random = await run({ viewer, policy: 'random', settings: { useForecast: false } });
      const line = (name: string, field: 'colourDistance' | 'gazeDistance', atMost: number): Line => {
        const [own, other] = [adaptive, random].map((results) =>
          results.map(({ showings }) => mean(showings.flatMap((showing) => showing[field] ?? []))),
        );
        const measured = mean(
          adaptive.flatMap(({ showings }) =>
            showings.slice(1).map((showing) => Number(showing[field] !== null)),
          ),
        );
        const note = `${mean(own!).toFixed(3)} against ${mean(other!).toFixed(3)}, at ${(100 * measured).toFixed(0)}% of cuts`;
        return { name, value: ratioInterval(own!, other!), unit: 'x', atMost, note };
      };
      return [
        line("Colour distance at cuts over random's, real footage", 'colourDistance', 0.6),
        line("Gaze to incoming subject over random's, real footage", 'gazeDistance', 0.75),
      ];
    },
  },
  'real-gain': {
    ...gainScenario('Gain, one favourite, gaze and pupil, real footage', { viewer: 'one-favourite' }),
    footage: 'real',
  },
  speed: {
    async measure(run) {
      const results = await run({ viewer: 'one-favourite', policy: 'adaptive' });
      const value = ratioInterval(
        results.map(({ parts }) => parts.length * PART_S),
        results.map(({ cpuS }) => cpuS),
      );
      return [{ name: 'Simulated seconds per CPU second', value, unit: 'x', atLeast: 200 }];
    },
  },
};
