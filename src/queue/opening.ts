import { joinCost } from './join.js';
import type { Option } from './policy.js';
import type { Settings } from './settings.js';
import type { CutSituation } from './situation.js';

const ROUNDS = 2;
const LONGEST_OPENING_S = 115;
/** An opening clip plays from the shortest length to this much more, so that no steady beat marks the opening. */
const LENGTH_RANGE_S = 1.5;
const CLIPS_WEIGHED = 6;
/** With more topics waiting than this, their clips are not searched for the smoothest. */
const MOST_SEARCHED_TOPICS = 32;

/**
 * Two short clips of each topic, or of as many as fit. Each round takes the topics in an order drawn evenly,
 * since the pupil favours what comes first, and each topic's smoothest clip, as the ranked stream would.
 * Topics that join the library in the first two minutes get their turn too. Null when there is no turn to give.
 */
export function openingOptions(situation: CutSituation, settings: Settings): Option[] | null {
  const { history, streamS } = situation;
  const goldenShare = ((history.length + 1) * 0.618) % 1;
  const lengthS = Math.min(settings.longestS, settings.shortestS + goldenShare * LENGTH_RANGE_S);
  if (streamS + lengthS > LONGEST_OPENING_S) return null;
  const shown = new Map<string, number>();
  for (const { clip } of history) shown.set(clip.topic, (shown.get(clip.topic) ?? 0) + 1);
  const round = situation.topics.reduce((least, topic) => Math.min(least, shown.get(topic) ?? 0), Infinity);
  if (round >= ROUNDS) return null;

  let topics = situation.topics.filter((topic) => (shown.get(topic) ?? 0) === round);
  const order = round === 0 ? settings.openingTopics : settings.openingTopics.toReversed();
  const ordered = order.find((topic) => topics.includes(topic));
  if (ordered !== undefined) topics = [ordered];
  if (topics.length > 1) topics = topics.filter((topic) => topic !== history.at(-1)?.clip.topic);
  return topics.flatMap((topic) => {
    const reason = `${round === 0 ? 'a first' : 'a second'} look at ${topic}`;
    if (topics.length > MOST_SEARCHED_TOPICS) return { clipId: situation.anyOf(topic).id, lengthS, reason };
    const near = situation
      .nearest(topic, CLIPS_WEIGHED)
      .map((clip) => ({ clipId: clip.id, lengthS, reason, parts: { cut: -joinCost(situation.join(clip)) } }));
    // The very first clip has nothing to match.
    if (history.length === 0) return near.map((option) => ({ ...option, weight: 1 / near.length }));
    return near.reduce((best, option) => (option.parts.cut > best.parts.cut ? option : best));
  });
}
