import type { Queue } from '../queue/queue.js';
import type { Outlook } from './messages.js';
import type { Viewer } from './viewer.js';

const QUEUE_HEAD = 6;
/** Past this many topics, only the most watched are listed, so that a session's log stays small. */
const MOST_TOPICS = 32;

export function outlook(timeS: number, viewer: Viewer, queue: Queue): Outlook {
  const topics = [...queue.catalogue.shelves.keys()];
  if (topics.length > MOST_TOPICS) topics.sort((a, b) => viewer.watchedS(b) - viewer.watchedS(a));
  return {
    type: 'outlook',
    timeS,
    topics: topics.slice(0, MOST_TOPICS).map((topic) => {
      const { interest, satiation } = viewer.topicAppeal(topic);
      return { topic, interest, satiation: Math.abs(satiation), watchedS: viewer.watchedS(topic) };
    }),
    queue: queue.plan?.ballot.head(QUEUE_HEAD) ?? [],
    attention: viewer.attention(),
    likeliestNext: viewer.likeliestNext(),
    quality: viewer.quality(),
    lightSlope: viewer.lightSlope(),
  };
}
