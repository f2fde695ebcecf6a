import { mean } from 'simple-statistics';
import type { EngineInput } from '../../engine/messages.js';
import { type Labelled, Labeller } from '../../gaze/labeller.js';
import type { GazeSample, Point, StreamInfo } from '../../gaze/sample.js';
import type { Movement } from '../../gaze/step.js';

/** A longer silence ends an event. */
const LONGEST_GAP_S = 0.25;

/** A run of samples with one label. */
export interface EyeEvent {
  info: StreamInfo;
  label: Movement;
  startS: number;
  endS: number;
  segmentIndex: number | null;
  mean: Point | null;
  amplitudeDeg: number | null;
}

/** The eye movements of a session, at the tracker's own rate. */
export function* eyeEvents(inputs: Iterable<EngineInput>): Generator<EyeEvent> {
  const screens: { fromS: number; segmentIndex: number | null }[] = [];
  let stream: { info: StreamInfo; labeller: Labeller } | null = null;
  let run: Labelled<undefined>[] = [];

  function* close(next?: GazeSample): Generator<EyeEvent> {
    const [first] = run;
    if (!first) return;
    const startS = first.sample.timeS;
    while ((screens[1]?.fromS ?? Infinity) <= startS) screens.shift();
    const segmentIndex = screens[0] && screens[0].fromS <= startS ? screens[0].segmentIndex : null;
    const endS = (next ?? run.at(-1)!.sample).timeS;
    yield {
      info: stream!.info,
      label: first.label,
      startS,
      endS,
      segmentIndex,
      ...placeOf(run, stream!.info),
    };
    run = [];
  }
  function* take(rows: Labelled<undefined>[]): Generator<EyeEvent> {
    for (const row of rows) {
      const last = run.at(-1);
      if (last && row.sample.timeS - last.sample.timeS > LONGEST_GAP_S) yield* close();
      else if (last && last.label !== row.label) yield* close(row.sample);
      run.push(row);
    }
  }
  function* finish(): Generator<EyeEvent> {
    yield* take(stream?.labeller.finish() ?? []);
    yield* close();
  }

  for (const input of inputs) {
    if (input.type === 'samples' && stream) yield* take(stream.labeller.push(input.samples, undefined));
    else if (input.type === 'stream') {
      yield* finish();
      stream = { info: input.info, labeller: new Labeller(input.info) };
    } else if (input.type === 'shown' || input.type === 'hold' || input.type === 'flat') {
      const segmentIndex = input.type === 'shown' ? input.segmentIndex : null;
      if (screens.at(-1)?.segmentIndex !== segmentIndex) screens.push({ fromS: input.timeS, segmentIndex });
    }
  }
  yield* finish();
}

function placeOf(run: Labelled<undefined>[], info: StreamInfo): Pick<EyeEvent, 'mean' | 'amplitudeDeg'> {
  const [{ label, sample: from }, { sample: to }] = [run[0]!, run.at(-1)!];
  if (label === 'blink' || label === 'lost') return { mean: null, amplitudeDeg: null };
  return {
    mean: { x: mean(run.map(({ sample }) => sample.x)), y: mean(run.map(({ sample }) => sample.y)) },
    amplitudeDeg: Math.hypot((to.x - from.x) * info.widthDeg, (to.y - from.y) * info.heightDeg),
  };
}
