// Tokens into words, and words into sentences.
const LEAST_PAUSE_BETWEEN_SEGMENTS_S = 0.7;
const UNSPACED_SCRIPTS = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Myanmar}';
const BEGINS_WORD = new RegExp(`^[\\s${UNSPACED_SCRIPTS}]`, 'u');
const SPACE_NOT_WRITTEN = new RegExp(` (?=[${UNSPACED_SCRIPTS}])`, 'gu');
const HAS_LETTER = /[\p{L}\p{N}]/u;

export interface Word {
  /** With its punctuation. In a script without spaces, a token's worth of characters. */
  text: string;
  startS: number;
  endS: number;
  /** The mean of its tokens'. */
  probability: number;
}

export interface Segment {
  startS: number;
  endS: number;
  text: string;
  words: Word[];
}

/** `from` and `to` count tokens, and leave out the punctuation after a word, which takes no time to say. */
export function spellWords(
  ids: number[],
  decode: (ids: number[]) => string,
): { text: string; from: number; to: number }[] {
  const words: { text: string; from: number; to: number }[] = [];
  for (let [from, to] = [0, 1]; to <= ids.length; to++) {
    const text = decode(ids.slice(from, to));
    // A character may be spread over several tokens.
    if (text.endsWith('\ufffd') && to < ids.length) continue;
    const last = words.at(-1);
    if (!last || BEGINS_WORD.test(text)) words.push({ text, from, to });
    else Object.assign(last, { text: last.text + text }, HAS_LETTER.test(text) && { to });
    from = to;
  }
  return words
    .filter(({ text }) => HAS_LETTER.test(text))
    .map((word) => ({ ...word, text: word.text.trim() }));
}

/** A segment ends with a sentence, or at a pause. */
export function toSegments(words: Word[]): Segment[] {
  const groups: Word[][] = [];
  words.forEach((word, at) => {
    const before = words[at - 1];
    const goesOn =
      before &&
      !/\p{Sentence_Terminal}$/u.test(before.text) &&
      word.startS - before.endS < LEAST_PAUSE_BETWEEN_SEGMENTS_S;
    if (goesOn) groups.at(-1)!.push(word);
    else groups.push([word]);
  });
  return groups.map((group) => ({
    startS: group[0]!.startS,
    endS: group.at(-1)!.endS,
    text: group
      .map(({ text }) => text)
      .join(' ')
      .replace(SPACE_NOT_WRITTEN, ''),
    words: group,
  }));
}
