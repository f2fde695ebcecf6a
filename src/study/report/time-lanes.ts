import { extent, groups, mean, range } from 'd3-array';
import { percent, signed } from '../../text/numbers.js';
import { estimateKnown } from '../estimates.js';
import type { Member, Panel } from '../panel.js';
import type { Measures } from '../sums.js';
import { bare, type Domain, domainOf, type Lane, palette, type Series } from './chart.js';
import { points, pupilFormat } from './words.js';

const MOST_POINTS = 600;
/** One viewer's single seconds are mostly noise, so a running mean is drawn over them. */
const SMOOTHING_REACH = 2;

/** One viewer's measures by whole seconds. */
export interface Track {
  member: Member;
  seconds: Iterable<[second: number, measures: Measures]>;
}

export interface TimeLanes {
  domain: Domain;
  /** Attention comes first. */
  lanes: Lane[];
}

/** Attention, pupil and brightness over time, as means over viewers. Past ten minutes, seconds are taken together. */
export function timeLanes(tracks: Track[], { pupilUnit }: Panel): TimeLanes {
  const all = tracks.flatMap(({ member, seconds }) =>
    [...seconds].map(([second, measures]) => ({ member, second, measures })),
  );
  const [firstS = 0, lastS = 0] = extent(all, ({ second }) => second);
  const binS = Math.ceil((lastS + 1 - firstS) / MOST_POINTS);
  const bins = new Map(
    groups(
      all,
      ({ second }) => Math.floor((second - firstS) / binS),
      ({ member }) => member,
    ),
  );

  const pointsOf = (
    read: (measures: Measures, member: Member) => number | null,
    hasBand = false,
  ): Series['points'] =>
    range(Math.floor((lastS - firstS) / binS) + 1).map((bin) => {
      const values = (bins.get(bin) ?? []).map(([member, own]) =>
        mean(own, ({ measures }) => read(measures, member)),
      );
      const estimate = estimateKnown(values);
      // Two viewers' interval is too wide to draw.
      return {
        x: firstS + (bin + 0.5) * binS,
        value: hasBand && estimate && estimate.viewers > 2 ? estimate : bare(estimate?.mean),
      };
    });
  const pupilOf = (key: 'pupil' | 'correctedPupil'): Series['points'] =>
    pointsOf((measures, { usual, pupilScale }) =>
      measures[key] === null ? null : (measures[key] - usual[key]!) * pupilScale,
    );
  const labels = tracks.length > 1 ? [...new Set(tracks.flatMap(({ member }) => member.groups))].sort() : [];

  const attention = [
    {
      name: labels.length > 0 ? 'everyone' : 'attention',
      colour: 'attention',
      points: pointsOf((measures, { scale }) => scale.score(measures), true),
    },
    ...labels.map((name, index) => ({
      name,
      colour: `thin ${palette(index + 1)}`,
      points: pointsOf((measures, member) =>
        member.groups.includes(name) ? member.scale.score(measures) : null,
      ),
    })),
  ];
  if (tracks.length === 1) {
    const [each] = attention;
    attention.unshift({
      name: `mean over ${(2 * SMOOTHING_REACH + 1) * binS} s`,
      colour: 'attention',
      points: smoothed(each!.points),
    });
    Object.assign(each!, { name: binS === 1 ? 'each second' : `each ${binS} s`, colour: 'attention faint' });
  }
  const pupil = [
    { name: 'raw', colour: 'raw', points: pupilOf('pupil') },
    { name: 'corrected', colour: 'corrected', points: pupilOf('correctedPupil') },
  ];
  const light = [
    { name: 'brightness', colour: 'light', isFilled: true, points: pointsOf(({ luminance }) => luminance) },
  ];
  const lanes = [
    {
      title: 'Attention',
      heightPx: 150,
      format: points,
      series: attention,
      domain: domainOf(meansOf(attention), [-1.5, 1.5]),
    },
    {
      title: 'Pupil',
      heightPx: 80,
      format: signed(pupilFormat(pupilUnit)),
      series: pupil,
      domain: domainOf(meansOf(pupil), [0]),
    },
    {
      title: 'Brightness',
      heightPx: 40,
      format: percent,
      series: light,
      domain: [0, domainOf(meansOf(light), [0, 0.1])[1]] as Domain,
    },
  ];
  return {
    domain: [firstS, lastS + 1],
    lanes: lanes.filter((lane, at) => at === 0 || meansOf(lane.series).length > 0),
  };
}

/** Gives lanes of one title one scale, so that clips can be compared by eye. */
export function shareScales(charts: TimeLanes[]): void {
  for (const [, lanes] of groups(
    charts.flatMap(({ lanes }) => lanes),
    ({ title }) => title,
  )) {
    const shared = extent(lanes.flatMap(({ domain }) => domain)) as Domain;
    for (const lane of lanes) lane.domain = shared;
  }
}

function smoothed(points: Series['points']): Series['points'] {
  return points.map(({ x, value }, at) => {
    const around = points.slice(Math.max(0, at - SMOOTHING_REACH), at + SMOOTHING_REACH + 1);
    return { x, value: value && bare(mean(around, (point) => point.value?.mean)) };
  });
}

function meansOf(series: Series[]): number[] {
  return series.flatMap(({ points }) => points.flatMap(({ value }) => (value ? [value.mean] : [])));
}
