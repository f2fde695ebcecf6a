import { mean } from 'd3-array';
import type { EngineOutput, Moment } from '../../../engine/messages.js';
import type { Home } from '../../../files/home.js';
import { MIN_CONFIDENCE } from '../../../gaze/sample.js';
import { stepNumber } from '../../../interest/forecast.js';
import { readSession } from '../../../session/reader.js';
import type { SessionWindow, Traces } from '../../messages.js';

/** Samples and moments are logged up to this long after their time, and a forecast before it. */
const MARGIN_S = 3;
const FORECAST_LEAD_S = 2;
const GAZE_EVERY_S = 1 / 65;
const OVERVIEW_POINTS = 600;
/** Outlooks come once a second. */
const OVERVIEW_READ_S = 1.2;

/** The sights and gaze start a little early, so that the first instant has its picture and its trail. */
export function sessionWindow(home: Home, id: string, fromS: number, toS: number): SessionWindow {
  return readSession(id, home, (session) => {
    const span = { fromS: fromS - MARGIN_S, toS: toS + MARGIN_S };
    const outputs = [...session.outputs(span)];
    const moments = momentsOf(outputs);
    const forecasts = new Map(
      outputs
        .filter((output) => output.type === 'forecast')
        .map(({ forecast: { originS, horizonsS, pupil } }) => [
          stepNumber(originS + FORECAST_LEAD_S),
          pupil[horizonsS.indexOf(FORECAST_LEAD_S)],
        ]),
    );
    const inputs = [...session.inputs(span)];
    const gaze = inputs
      .flatMap((input) => (input.type === 'samples' ? input.samples : []))
      .filter((sample) => sample.kind === 'gaze')
      .filter(({ confidence }) => confidence >= MIN_CONFIDENCE)
      .sort((a, b) => a.timeS - b.timeS);
    const thinned = new Map(gaze.map((sample) => [Math.floor(sample.timeS / GAZE_EVERY_S), sample]));
    return {
      ...columns(moments.map((moment) => [moment])),
      forecast: moments.map(({ eyes }) => forecasts.get(stepNumber(eyes.timeS)) ?? null),
      outlooks: outlooksOf(outputs),
      movement: moments.map(({ eyes }) => eyes.movement),
      lookedAt: moments.map(({ lookedAt }) => lookedAt),
      sights: inputs
        .filter((input) => input.type === 'shown' || input.type === 'flat' || input.type === 'hold')
        .sort((a, b) => a.timeS - b.timeS),
      gaze: [...thinned.values()].map(({ timeS, x, y }) => [timeS, x, y]),
    };
  });
}

/** The whole session as means of single seconds, evenly spread, so that its cost does not grow with the session. */
export function overview(home: Home, id: string): Traces {
  return readSession(id, home, (session) => {
    const { durationS } = session.summary();
    const stepS = Math.max(OVERVIEW_READ_S, durationS / OVERVIEW_POINTS);
    const runs = Array.from({ length: Math.floor(durationS / stepS) + 1 }, (_, at) => [
      ...session.outputs({ fromS: at * stepS, toS: at * stepS + OVERVIEW_READ_S }),
    ]);
    const groups = runs.map(momentsOf).filter((moments) => moments.length > 0);
    return {
      ...columns(groups),
      forecast: groups.map(() => null),
      outlooks: runs.flatMap((outputs) => outlooksOf(outputs).slice(0, 1)),
    };
  });
}

function momentsOf(outputs: EngineOutput[]): Moment[] {
  return outputs.filter((output) => output.type === 'moment');
}

function outlooksOf(outputs: EngineOutput[]): Traces['outlooks'] {
  return outputs
    .filter((output) => output.type === 'outlook')
    .map(({ timeS, topics, attention }) => ({ timeS, topics, attention }));
}

function columns(groups: Moment[][]): Omit<Traces, 'forecast' | 'outlooks'> {
  const column = (read: (moment: Moment) => number | null | undefined): (number | null)[] =>
    groups.map((moments) => mean(moments, read) ?? null);
  return {
    timeS: column(({ eyes }) => eyes.timeS) as number[],
    rawPupil: column(({ eyes }) => eyes.rawPupil),
    pupil: column(({ eyes }) => eyes.pupil),
    lightPupil: column(({ lightPupil }) => lightPupil),
    correctedPupil: column(({ correctedPupil }) => correctedPupil),
    luminance: column(({ shown }) => shown?.luminance),
  };
}
