import { oneOf } from '../math/draws.js';
import type { Random } from '../math/random.js';
import { clamp } from '../math/scalar.js';

/** How much a person likes this when fresh: 0 for an ordinary clip, and 1 for a favourite. */
export type Taste = (topic: string, action: number, viewedS: number) => number;

/** Counted from the first clip, like `viewedS`. */
export const TASTE_CHANGES_AT_S = 300;

/** Frame motion at which footage is as lively as it gets, to a viewer who cares. */
const LIVELY_ACTION = 0.3;

export const noPreference: Taste = () => 0;

export function favourite(liked: string): Taste {
  return (topic) => (topic === liked ? 1 : 0);
}

/** Likes every topic whose name has this word in it. */
export function fondOf(word: string): Taste {
  const verdicts = new Map<string, number>();
  return (topic) => {
    if (!verdicts.has(topic)) verdicts.set(topic, Number(topic.toLowerCase().includes(word)));
    return verdicts.get(topic)!;
  };
}

export function anyFavourite(random: Random, topics: string[]): Taste {
  return favourite(oneOf(random, topics));
}

/** The topics in a random order, evenly spaced from 0 to 1. */
export function gradedTastes(random: Random, topics: string[]): Taste {
  const steps = Math.max(1, topics.length - 1);
  const likings = new Map(random.shuffle(topics).map((topic, rank) => [topic, 1 - rank / steps]));
  return (topic) => likings.get(topic) ?? 0;
}

export function changingTaste(random: Random, topics: string[]): Taste {
  const [before, after = before] = random.shuffle(topics);
  return (topic, _action, viewedS) => (topic === (viewedS < TASTE_CHANGES_AT_S ? before : after) ? 1 : 0);
}

export const likesAction: Taste = (_topic, action) => clamp(action / LIVELY_ACTION, 0, 1);

export const likesCalm: Taste = (topic, action, viewedS) => 1 - likesAction(topic, action, viewedS);
