import type { Answer, EncodedPicture, VisionLanguageModel } from '../../models/vision-language.js';
import { hasWord, tidyCaption } from './candidates.js';

const REQUESTS = ['Write a short caption.', 'Describe this image in one sentence.'];
const MOST_TOKENS = 24;
const DANGLING_WORDS = /( (a|an|the|and|or|with|of|in|on|at|to|by|is|are|its|there|that|which))+$/i;

/** The likeliest answer to each request, for each picture. Sampled ones vary more, but mostly by naming the wrong thing. */
export async function proposeCaptions(
  model: VisionLanguageModel,
  pictures: readonly { picture: EncodedPicture; label?: string }[],
): Promise<string[]> {
  const turns = pictures.flatMap(({ picture, label = '' }) => {
    // Left to itself, the model begins "In this image we can see", and lists all that is there.
    const opening = `${/^[aeiou]/i.test(label) ? 'An' : 'A'} ${label}`;
    return REQUESTS.map((request) => ({ parts: [picture, request], opening }));
  });
  const isEnough = (text: string): boolean => /[.!?] /.test(tidyCaption(text));
  const answers = await model.answerEach(turns, { maxTokens: MOST_TOKENS, isEnough });
  return answers.map(firstSentence).filter(hasWord);
}

/** An answer that was cut short loses its unfinished clause. */
export function firstSentence({ text, isComplete }: Answer): string {
  const line = tidyCaption(text);
  const sentence = /^.*?[.!?](?= |$)/.exec(line)?.[0];
  if (sentence) return sentence;
  return `${isComplete ? line : line.replace(/,[^,]*$| \S*$/, '').replace(DANGLING_WORDS, '')}.`;
}
