import type { Clip } from '../fvid/footage.js';
import { T } from '../interest/tuning.js';
import { joinCosts } from './join.js';
import {
  type Appeal,
  type Option,
  type Playing,
  type Policy,
  type Situation,
  USUAL_LENGTH_S,
} from './policy.js';
import { softmax } from './softmax.js';

/** In a large library only the best topics' nearest clips are scored in full. */
const SHORTLIST_TOPICS = 8;
const SHORTLIST_CLIPS = 40;

/** Ranks by hoped-for interest less the cost of the cut, and draws among the best. */
export function adaptivePolicy(smoothness: number): Policy {
  return {
    opens: true,
    smoothsExits: smoothness > 0,
    rank(situation) {
      const options = shortlist(situation).map((clip) => assess(situation, clip, smoothness));
      const weights = softmax(
        options.map(({ score }) => score),
        T.temp!,
      );
      options.forEach((option, index) => (option.weight = weights[index]!));
      return options;
    },
    stays,
  };
}

function shortlist(situation: Situation): Clip[] {
  const topics = mostHoped(situation, situation.topics, SHORTLIST_TOPICS);
  const count = Math.ceil(SHORTLIST_CLIPS / topics.length);
  return topics.flatMap((topic) => {
    const near = situation.nearest(topic, count);
    if (near.length < count) return near;
    // What the viewer wants from a large topic may be far away in colour.
    const others = situation.samples(topic).filter((clip) => !near.includes(clip));
    return [...near, ...mostHoped(situation, [...new Set(others)], Math.ceil(count / 2))];
  });
}

function mostHoped<Subject extends Clip | string>(
  situation: Situation,
  subjects: readonly Subject[],
  count: number,
): readonly Subject[] {
  if (subjects.length <= count) return subjects;
  return subjects
    .map((subject) => ({ subject, hope: hope(situation.appeal(subject)) }))
    .sort((a, b) => b.hope - a.hope)
    .slice(0, count)
    .map(({ subject }) => subject);
}

/** Optimism in step with doubt is what explores. Satiation counts extra, as it also spoils what comes later. */
function hope({ interest, spoilage, lately, restedS }: Appeal): number {
  return (
    interest.mean +
    T.neglect! * Math.min(1, restedS / T.neglectS!) +
    T.explore! * interest.sd -
    T.plan! * spoilage -
    T.variety! * lately ** T.varPow!
  );
}

function assess(situation: Situation, clip: Clip, smoothness: number): Option & { score: number } {
  const appeal = situation.appeal(clip);
  const costs = joinCosts(situation.join(clip));
  const gain = 2 * (1 - smoothness);
  const loss = 2 * smoothness * T.smooth!;
  const parts = {
    topic: gain * appeal.topic,
    objects: gain * appeal.objects,
    action: gain * appeal.action,
    clip: gain * appeal.clip,
    satiation: gain * appeal.satiation,
    spoilage: -gain * T.plan! * appeal.spoilage,
    exploration: gain * T.explore! * appeal.interest.sd,
    variety: -gain * T.variety! * appeal.lately ** T.varPow!,
    repeats: -T.repeat! * appeal.repeats,
    colour: -loss * costs.colour,
    gaze: -loss * costs.gaze,
    likeness: -loss * costs.likeness,
  };
  const score = gain * hope(appeal) + parts.repeats + parts.colour + parts.gaze + parts.likeness;
  return { clipId: clip.id, score, parts, weight: 0, reason: reasonFor(clip, appeal, costs.colour) };
}

function reasonFor({ topic }: Clip, appeal: Appeal, colourCost: number): string {
  const { interest, satiation, repeats } = appeal;
  if (satiation < -0.3 && interest.mean < 0.2) return `tired of ${topic} for now`;
  if (appeal.topic > 0.25) return `${topic} holds attention`;
  if (appeal.objects > 0.15) return 'shows what held attention elsewhere';
  if (appeal.action > 0.15) return 'the right pace for now';
  if (interest.mean < -0.25) return `little interest in ${topic}`;
  if (colourCost < 0.15) return 'close in colour';
  if (interest.sd > 0.35) return `still unsure about ${topic}`;
  return repeats === 0 ? 'not seen yet' : 'a change of scene';
}

function stays({ playedS, attention, interest, appeal, next }: Playing): boolean {
  if (attention === 'unknown') return playedS < USUAL_LENGTH_S;
  const patience = { holding: T.hold!, 'forecast-to-fall': T.ffall!, falling: T.fall! }[attention];
  return hope({ ...appeal, interest }) + patience >= hope(next);
}
