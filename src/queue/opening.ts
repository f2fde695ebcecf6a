import { T } from '../interest/tuning.js';
import { joinCost } from './join.js';
import type { Option, Situation } from './policy.js';
import { softmax } from './softmax.js';

const CLIPS_PER_TOPIC = 2;
const LONGEST_OPENING_S = 115;
const CLIPS_WEIGHED = 4;
const TEMPERATURE = 0.08;

/**
 * Two short clips of each topic. Each round takes the topics in an order drawn evenly, since the pupil
 * favours whatever comes first. Within a topic it leans to a smooth cut, as the ranked stream does.
 * Topics that join the library in the first two minutes get their turn too. Null when there is no turn to give.
 */
export function openingOptions(situation: Situation, shortestS: number, longestS: number): Option[] | null {
  // Lengths vary, so that no steady beat marks the opening.
  const lengthS = Math.min(
    longestS,
    Math.max(shortestS, T.openS!) + ((situation.history.length * 0.618) % 1) * 1.5,
  );
  if (situation.streamS + lengthS > LONGEST_OPENING_S) return null;
  const shown = new Map<string, number>();
  for (const { clip } of situation.history) shown.set(clip.topic, (shown.get(clip.topic) ?? 0) + 1);
  const round = situation.topics.reduce((least, topic) => Math.min(least, shown.get(topic) ?? 0), Infinity);
  if (round >= CLIPS_PER_TOPIC) return null;
  let topics = situation.topics.filter((topic) => (shown.get(topic) ?? 0) === round);
  if (topics.length > 1) topics = topics.filter((topic) => topic !== situation.history.at(-1)?.clip.topic);
  return topics.flatMap((topic) => {
    const clips = situation.nearest(
      topic,
      Math.max(1, Math.min(CLIPS_WEIGHED, Math.floor(64 / topics.length))),
    );
    const costs = clips.map((clip) => joinCost(situation.join(clip)));
    const weights = softmax(
      costs.map((cost) => -cost),
      TEMPERATURE,
    );
    const total = weights.reduce((sum, weight) => sum + weight);
    return clips.map((clip, index) => ({
      clipId: clip.id,
      weight: weights[index]! / total,
      lengthS,
      parts: { smoothness: -costs[index]! },
      reason: `${round === 0 ? 'a first' : 'a second'} look at ${topic}`,
    }));
  });
}
