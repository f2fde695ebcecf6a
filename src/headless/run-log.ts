import { z } from 'zod';
import type { Cut, EngineOutput } from '../engine/messages.js';

const RUN_VERSION = 1;

const eventSchema = z.object({ timeS: z.number(), movement: z.string() });
const forecastSchema = z.object({ timeS: z.number(), pupil: z.array(z.number()) });
// Clips go by topic and title, since their ids follow from bytes that differ between encoders.
const decisionSchema = z.object({
  timeS: z.number(),
  topic: z.string(),
  title: z.string(),
  fromFrame: z.number(),
  streamStartS: z.number(),
  probability: z.number(),
});

export const runSchema = z.object({
  version: z.int().max(RUN_VERSION, 'a newer Fovea wrote it, so update Fovea'),
  engineVersion: z.int(),
  seed: z.number(),
  /** Says what the interest is worth. */
  label: z.string(),
  durationS: z.number(),
  events: z.array(eventSchema),
  forecasts: z.array(forecastSchema),
  decisions: z.array(decisionSchema),
  interest: z.array(z.object({ topic: z.string(), mean: z.number(), sd: z.number() })),
});

/** What one pass through the engine came to, as `fovea replay --out` writes it. */
export type Run = z.infer<typeof runSchema>;

/** Gathers a run from the engine's outputs. */
export class RunLog {
  readonly run: Run;

  constructor(about: Pick<Run, 'engineVersion' | 'seed' | 'label'>) {
    this.run = {
      version: RUN_VERSION,
      ...about,
      durationS: 0,
      events: [],
      forecasts: [],
      decisions: [],
      interest: [],
    };
  }

  add(output: EngineOutput): void {
    const { run } = this;
    if (output.type === 'cut') run.decisions.push(decisionOf(output));
    else if (output.type === 'forecast')
      run.forecasts.push({ timeS: output.forecast.originS, pupil: output.forecast.pupil });
    else if (output.type === 'outlook')
      run.interest = output.topics.map(({ topic, interest }) => ({ topic, ...interest }));
    else if (output.type === 'moment') {
      const { timeS, movement } = output.eyes;
      run.durationS = Math.max(run.durationS, timeS);
      if (movement !== run.events.at(-1)?.movement) run.events.push({ timeS, movement });
    }
  }
}

export function decisionOf({ timeS, segment, choice, probability }: Cut): Run['decisions'][number] {
  const { topic, title } = choice.clip;
  return {
    timeS,
    topic,
    title,
    fromFrame: segment.fromFrame,
    streamStartS: segment.streamStartS,
    probability,
  };
}
