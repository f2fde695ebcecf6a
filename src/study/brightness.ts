import { extent, groups, mean } from 'd3-array';
import { linearRegression, standardDeviation } from 'simple-statistics';
import { estimateKnown, type GroupEstimate } from './estimates.js';
import type { Member, Panel } from './panel.js';
import { LIGHT_FLOOR, measuresOf } from './sums.js';

/** In tenfold steps. With less spread than this, a slope is mostly noise. */
const LEAST_LIGHT_SD = 0.05;
const FEWEST_SECONDS = 8;
const BANDS = 8;

/** How far the pupil followed the light, before and after correction. Pupils are in the panel's unit. */
export interface LightDependence {
  /** Per tenfold rise in light. */
  rawSlope: GroupEstimate;
  correctedSlope: GroupEstimate;
  /** Pupils less each viewer's mean, from dark to bright. */
  bands: { luminance: number; raw: GroupEstimate; corrected: GroupEstimate }[];
}

interface LitSecond {
  viewer: string;
  level: number;
  raw: number;
  corrected: number;
}

/** Null if there is no pupil, or the light hardly varied. */
export function lightDependence({ members }: Panel): LightDependence | null {
  const byViewer = members
    .map(litSeconds)
    .filter(
      (own) =>
        own.length >= FEWEST_SECONDS && standardDeviation(own.map(({ level }) => level)) >= LEAST_LIGHT_SD,
    );
  if (byViewer.length === 0) return null;
  const slope = (field: 'raw' | 'corrected'): GroupEstimate =>
    estimateKnown(
      byViewer.map((own) => linearRegression(own.map((second) => [second.level, second[field]])).m),
    )!;

  const all = byViewer.flat();
  const [darkest, brightest] = extent(all, ({ level }) => level) as [number, number];
  const bandOf = ({ level }: LitSecond): number =>
    Math.min(BANDS - 1, Math.floor((BANDS * (level - darkest)) / (brightest - darkest)));
  const bands = groups(all, bandOf)
    .sort(([a], [b]) => a - b)
    .map(([, seconds]) => {
      const over = (field: 'raw' | 'corrected'): GroupEstimate =>
        estimateKnown(
          groups(seconds, ({ viewer }) => viewer).map(([, own]) => mean(own, (second) => second[field])),
        )!;
      const luminance = 10 ** mean(seconds, ({ level }) => level)! - LIGHT_FLOOR;
      return { luminance, raw: over('raw'), corrected: over('corrected') };
    });
  return { rawSlope: slope('raw'), correctedSlope: slope('corrected'), bands };
}

function litSeconds({ viewer, showings, usual, pupilScale }: Member): LitSecond[] {
  return showings
    .flatMap(({ seconds }) => [...seconds.values()].map(({ sums }) => measuresOf(sums)))
    .filter(({ pupil }) => pupil !== null)
    .map(({ lightLevel, pupil, correctedPupil }) => ({
      viewer,
      level: lightLevel!,
      raw: (pupil! - usual.pupil!) * pupilScale,
      corrected: (correctedPupil! - usual.correctedPupil!) * pupilScale,
    }));
}
