// The policies that `adaptive` is compared with.
import type { Option, Policy, Situation } from './policy.js';
import type { SequenceItem } from './settings.js';

export const randomPolicy: Policy = {
  rank: ({ clips }) => clips.map(({ id }) => ({ clipId: id, entry: 'any', reason: 'drawn at random' })),
};

/** The topic with the widest raw pupil, then its clip nearest in colour. It mistakes darkness for interest. */
export const classicPolicy: Policy = {
  opens: true,
  rank(situation) {
    const topics = situation.topics
      .map((topic) => ({ topic, pupil: situation.rawPupil(topic) }))
      .sort((a, b) => (b.pupil ?? 0) - (a.pupil ?? 0));
    const measured = topics[0]!.pupil !== null;
    return topics.slice(0, measured ? 8 : Infinity).map(({ topic, pupil }, place) => ({
      clipId: situation.nearest(topic, 1)[0]!.id,
      entry: 'nearest-colour',
      weight: Number(place === 0 || !measured),
      parts: { rawPupil: pupil ?? 0 },
      reason: measured ? `${topic} is number ${place + 1} by raw pupil` : 'no pupil measured yet',
    }));
  },
};

/** Plays a sequence, and then again. It passes over clips that are missing or banned. */
export function sequencePolicy(sequence: readonly SequenceItem[]): Policy {
  return { rank: (situation) => [nextInSequence(sequence, situation) ?? nextInLibrary(situation)] };
}

function nextInSequence(sequence: readonly SequenceItem[], situation: Situation): Option | null {
  const playable = (place: number): number => {
    for (let tried = 0; tried < sequence.length; tried++) {
      if (situation.find(sequence[(place + tried) % sequence.length]!.clipId))
        return (place + tried) % sequence.length;
    }
    return -1;
  };
  let place = playable(0);
  if (place < 0) return null;
  // The place follows from what has played, so a pinned or replaced clip does not put it out of step.
  for (const { clip } of situation.history) {
    if (clip.id === sequence[place]!.clipId) place = playable(place + 1);
  }
  const { clipId, fromFrame, lengthS, whole } = sequence[place]!;
  const entry = fromFrame ?? situation.shot(situation.find(clipId)!).fromFrame;
  return { clipId, entry, lengthS, whole, reason: `number ${place + 1} of the sequence` };
}

/** Each clip in turn, by topic and title. */
function nextInLibrary(situation: Situation): Option {
  const key = ({ topic, title, shotIndex, id }: Situation['clips'][number]): string =>
    [topic, title, String(shotIndex).padStart(6, '0'), id].join('\0');
  const last = situation.history.at(-1)?.clip;
  const lastKey = last ? key(last) : '';
  const keyed = situation.clips.map((clip) => ({ clip, key: key(clip) }));
  const later = keyed.filter(({ key }) => key > lastKey);
  const { clip } = (later.length > 0 ? later : keyed).reduce((a, b) => (b.key < a.key ? b : a));
  return { clipId: clip.id, entry: situation.shot(clip).fromFrame, reason: 'next in the library' };
}
