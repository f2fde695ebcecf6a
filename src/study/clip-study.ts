import { group, groups, mean, median, sum } from 'd3-array';
import type { Clip } from '../fvid/footage.js';
import { STEPS_PER_S } from '../gaze/step.js';
import { agreementWithOthers, type Trace } from './agreement.js';
import { estimateKnown, type GroupEstimate } from './estimates.js';
import { measuresOver, type Member, type Panel } from './panel.js';
import type { Showing } from './showing.js';
import { type Measures, measuresOf, Sums } from './sums.js';

/** One viewer's meetings with one clip. */
export interface Watch {
  member: Member;
  showings: Showing[];
  /** By the second of the footage. Repeated showings are taken together. */
  seconds: Map<number, Measures>;
  /** With the other viewers. */
  gazeAgreement: number | null;
  pupilAgreement: number | null;
}

export interface ObjectStudy {
  label: string;
  isDrawn: boolean;
  /** Those with measured gaze while it was in view, and those of them who looked. */
  viewers: number;
  lookers: number;
  inViewS: number;
  dwellS: GroupEstimate;
  dwellShare: GroupEstimate;
  chanceShare: number;
  visits: number;
  /** The median, among those who looked. */
  firstLookS: number | null;
}

export interface ClipStudy {
  clip: Clip;
  watches: Watch[];
  watchedS: number;
  attention: GroupEstimate | null;
  objects: ObjectStudy[];
}

/** The most watched first. */
export function clipStudies({ members }: Panel): ClipStudy[] {
  const meetings = members.flatMap((member) =>
    groups(member.showings, ({ clip }) => clip.id).map(([clipId, showings]) => ({
      clipId,
      member,
      showings,
    })),
  );
  return [...group(meetings, ({ clipId }) => clipId).values()]
    .map(studyOf)
    .sort((a, b) => b.watchedS - a.watchedS);
}

function studyOf(meetings: Pick<Watch, 'member' | 'showings'>[]): ClipStudy {
  const seconds = meetings.map(({ showings }) => secondsOf(showings));
  const [alongX, alongY] = (['x', 'y'] as const).map((axis) =>
    agreementWithOthers(meetings.map(({ showings }) => gazeTrace(showings, axis))),
  );
  const inPupil = agreementWithOthers(seconds.map(pupilTrace));
  const totals = meetings.map(({ showings }) => measuresOver(showings));
  return {
    clip: meetings[0]!.showings[0]!.clip,
    watches: meetings.map((meeting, index) => ({
      ...meeting,
      seconds: seconds[index]!,
      gazeAgreement: mean([alongX![index], alongY![index]]) ?? null,
      pupilAgreement: inPupil[index]!,
    })),
    watchedS: sum(totals, ({ shownS }) => shownS),
    attention: estimateKnown(meetings.map(({ member }, index) => member.scale.score(totals[index]!))),
    objects: objectStudies(meetings.map(({ showings }) => showings)),
  };
}

function secondsOf(showings: Showing[]): Map<number, Measures> {
  const bySecond = groups(
    showings.flatMap(({ seconds }) => [...seconds]),
    ([second]) => second,
  );
  return new Map(
    bySecond.map(([second, parts]) => [second, measuresOf(Sums.of(parts.map(([, { sums }]) => sums)))]),
  );
}

/** Where the viewer looked when they first saw each moment. */
function gazeTrace(showings: Showing[], axis: 'x' | 'y'): Trace {
  const trace: Trace = new Map();
  for (const { gaze } of showings.toReversed())
    gaze.tenth.forEach((tenth, at) => trace.set(tenth, gaze[axis][at]!));
  return trace;
}

function pupilTrace(seconds: Map<number, Measures>): Trace {
  const trace: Trace = new Map();
  for (const [second, { correctedPupil }] of seconds)
    if (correctedPupil !== null) trace.set(second, correctedPupil);
  return trace;
}

/** From each viewer's first showing with the object in view, since a first look happens only once. */
function objectStudies(byViewer: Showing[][]): ObjectStudy[] {
  const firsts = byViewer.flatMap((showings) => [
    ...new Map(
      showings.toReversed().flatMap(({ looks }) => [...looks].filter(([, { gazeSteps }]) => gazeSteps > 0)),
    ),
  ]);
  return groups(firsts, ([key]) => key)
    .map(([, entries]) => {
      const looks = entries.map(([, one]) => one);
      return {
        label: looks[0]!.label,
        isDrawn: looks[0]!.isDrawn,
        viewers: looks.length,
        lookers: looks.filter(({ firstLookS }) => firstLookS !== null).length,
        inViewS: mean(looks, ({ shownSteps }) => shownSteps / STEPS_PER_S)!,
        dwellS: estimateKnown(looks.map(({ dwellSteps }) => dwellSteps / STEPS_PER_S))!,
        dwellShare: estimateKnown(looks.map(({ dwellSteps, gazeSteps }) => dwellSteps / gazeSteps))!,
        chanceShare: mean(looks, ({ chance, gazeSteps }) => chance / gazeSteps)!,
        visits: mean(looks, ({ visits }) => visits)!,
        firstLookS: median(looks, ({ firstLookS }) => firstLookS) ?? null,
      };
    })
    .sort((a, b) => Number(b.isDrawn) - Number(a.isDrawn) || b.dwellS.mean - a.dwellS.mean);
}
