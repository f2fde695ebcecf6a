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
  let { topics } = situation;
  if (topics.length > SHORTLIST_TOPICS) {
    topics = topics
      .map((topic) => ({ topic, hope: hope(situation.appeal(topic)) }))
      .sort((a, b) => b.hope - a.hope)
      .slice(0, SHORTLIST_TOPICS)
      .map(({ topic }) => topic);
  }
  return topics.flatMap((topic) => situation.nearest(topic, Math.ceil(SHORTLIST_CLIPS / topics.length)));
}

/** Optimism in step with doubt is what explores. Satiation counts extra, as it also spoils what comes later. */
function hope({ interest, spoilage, lately }: Appeal): number {
  return interest.mean + T.explore! * interest.sd - T.plan! * spoilage - T.variety! * lately ** T.varPow!;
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
