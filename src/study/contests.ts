import { group, rollups, sum } from 'd3-array';
import type { Clip } from '../fvid/footage.js';
import { AttentionScale } from './attention.js';
import { type Digest, ratingKey, ratingsOf } from './digest.js';
import { measuresOver, type Member, type Panel } from './panel.js';
import type { Showing } from './showing.js';
import type { Study } from './study.js';
import type { Contest, Score } from './verdict.js';

/**
 * The share of a usual reflex by which the correction may be wrong for everyone alike, which no number of viewers cures.
 * Without the brightness sequence it rests on a population's slope, and is trusted far less.
 */
export const LIGHT_DOUBT = { measured: 0.15, assumed: 0.4 };
export const LEAST_GREY_S = 10;
/** A viewer's eyes count for a video only if they were measured for this share of it. */
export const LEAST_TRACKED_SHARE = 0.5;
/** The spread that rounding to whole points has by itself. */
const ROUNDING_SD = Math.sqrt(1 / 12);
const MOST_TOPICS = 30;

/** The videos of a comparison by id, with names that tell them apart. */
export function videoNames(clips: readonly Pick<Clip, 'id' | 'title' | 'topic'>[]): Map<string, string> {
  const byTitle = group(clips, ({ title }) => title);
  return new Map(
    clips.map((clip) => {
      const namesakes = byTitle.get(clip.title)!;
      const isToldByTopic = namesakes.filter(({ topic }) => topic === clip.topic).length === 1;
      const hint = isToldByTopic ? clip.topic : namesakes.indexOf(clip) + 1;
      return [clip.id, namesakes.length === 1 ? clip.title : `${clip.title} (${hint})`];
    }),
  );
}

/** What a panel's viewers are compared on, within themselves: a comparison's videos, or else the topics. */
export interface Entrant {
  name: string;
  clipId: string | null;
  holds(showing: Showing): boolean;
}

export function entrantsOf(panel: Panel, study: Study | null): Entrant[] {
  if (study?.mode === 'comparison') {
    return [...videoNames(study.clips)].map(([clipId, name]) => ({
      name,
      clipId,
      holds: ({ clip }) => clip.id === clipId,
    }));
  }
  return rollups(
    panel.members.flatMap(({ showings }) => showings),
    (showings) => sum(showings, ({ seconds }) => seconds.size),
    ({ clip }) => clip.topic,
  )
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_TOPICS)
    .map(([name]) => ({ name, clipId: null, holds: ({ clip }) => clip.topic === name }));
}

export function attentionContest(
  panel: Panel,
  entrants: Entrant[],
  options?: { withPupil: boolean },
): Contest {
  const scoreOf = (member: Member, { clipId, holds }: Entrant): Score[] => {
    const showings = member.showings.filter(holds);
    const measures = measuresOver(showings);
    const scale = options ? new AttentionScale(member.usual, panel.info.pupilUnit, options) : member.scale;
    const value = scale.score(measures);
    if (value === null) return [];
    const { fromFrame, toFrame, fps } = showings[0]!.cut.segment;
    const fullS = clipId ? (toFrame - fromFrame) / fps : measures.shownS;
    if (measures.trackedShare! * measures.shownS < LEAST_TRACKED_SHARE * fullS) return [];
    const doubt = member.digest.outline.greyS >= LEAST_GREY_S ? LIGHT_DOUBT.measured : LIGHT_DOUBT.assumed;
    const lightDoubt = doubt * scale.lightEffect(measures);
    const place = clipId ? placeOf(member.digest, clipId, entrants.length) : 0;
    return [{ pair: member.viewer, groups: member.groups, value, place, lightDoubt }];
  };
  return {
    isWithinViewers: true,
    contenders: entrants.map((entrant) => ({
      name: entrant.name,
      scores: panel.members.flatMap((member) => scoreOf(member, entrant)),
    })),
  };
}

export function ratingContest(study: Study, digests: readonly Digest[], question: number): Contest {
  const answer = (digest: Digest, clipId: string | null): number | null =>
    ratingsOf(digest).get(ratingKey(question, clipId))?.value ?? null;
  if (study.mode === 'stream') {
    const values = digests.map((digest) => ({ digest, value: answer(digest, null) }));
    return { ...conditionContest(study, values), leastSd: ROUNDING_SD };
  }
  const contenders = [...videoNames(study.clips)].map(([clipId, name]) => ({
    name,
    scores: digests.flatMap((digest) => {
      const { viewer, groups = [] } = digest.session;
      const value = answer(digest, clipId);
      return value === null
        ? []
        : [{ pair: viewer, groups, value, place: placeOf(digest, clipId, study.clips.length) }];
    }),
  }));
  return { contenders, isWithinViewers: true, leastSd: ROUNDING_SD };
}

/** Between viewers, but a yoked session is paired with the one that it repeats. */
export function conditionContest(study: Study, values: { digest: Digest; value: number | null }[]): Contest {
  const contenders = study.conditions.map(({ name }) => ({
    name,
    scores: values.flatMap(({ digest: { session }, value }) =>
      value === null || session.study?.condition !== name
        ? []
        : [{ pair: session.study.follows ?? session.id, groups: session.groups ?? [], value }],
    ),
  }));
  return { contenders, isWithinViewers: false };
}

function placeOf({ outline }: Digest, clipId: string, videos: number): number {
  const order = [...new Set(outline.played.map(({ cut }) => cut.segment.clipId))];
  return order.includes(clipId) ? order.indexOf(clipId) - (videos - 1) / 2 : 0;
}
