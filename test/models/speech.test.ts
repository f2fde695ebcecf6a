import fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { logMel } from '../../src/models/log-mel.js';
import { findEcho, findLoop } from '../../src/models/repetition.js';
import { SpeechRecogniser } from '../../src/models/speech-recogniser.js';
import { spellWords, toSegments } from '../../src/models/transcript.js';
import { alignTokens, pauseTrimmer } from '../../src/models/word-times.js';
import { scratchFolder } from '../support/folders.js';
import { writeTinyWhisper } from '../support/tiny-models.js';
import { expectClose } from './close-to.js';
import references from './references.json';
import { glide } from './signals.js';

const options = { modelsFolder: scratchFolder(), model: writeTinyWhisper(scratchFolder()) };
let recogniser: SpeechRecogniser;
beforeAll(async () => {
  recogniser = await SpeechRecogniser.open(options);
});

test("log-mel frames are the transformers library's, and later sound changes no earlier frame", () => {
  const { values, frames, bands } = logMel(glide(2));
  expect([frames, bands]).toEqual([200, 80]);
  const heard = references.logMel.flatMap((level, at) =>
    level > -4 ? [[values[100 * 80 + 4 * at], level]] : [],
  );
  expectClose(
    heard.map(([ours]) => ours),
    heard.map(([, theirs]) => theirs),
    0.02,
  );
  expect(logMel(glide(2).subarray(0, 16_200)).values).toEqual(values.subarray(0, 101 * 80));
});

test("Whisper's tokens and their probabilities are the transformers library's", async () => {
  const settings = { steps: 200, lastSoundStep: 100, maxTokens: 3, language: 'en' };
  const { tokens, noSpeech } = await recogniser['whisper'].hear(logMel(glide(2)), settings);
  expect(tokens.map(({ id }) => id)).toEqual(references.tinyWhisper.ids);
  expectClose(
    tokens.map(({ logChance }) => logChance),
    references.tinyWhisper.logChances,
    0.02,
  );
  expect(noSpeech).toBeCloseTo(references.tinyWhisper.noSpeech, 4);
});

test('silence runs no model, and unlikely words are not believed', async () => {
  const hear = vi.spyOn(recogniser['whisper'], 'hear');
  for (const length of [0, 10, 200_000]) {
    expect(await recogniser.transcribe(new Float32Array(length))).toEqual({ language: null, segments: [] });
  }
  expect(hear).not.toHaveBeenCalled();
  expect((await recogniser.transcribe(glide(2))).segments).toEqual([]);
  hear.mockRestore();
});

test('long sound is heard whole, in windows that end in its pauses', async () => {
  const hear = vi.spyOn(recogniser['whisper'], 'hear');
  await recogniser.transcribe(Float32Array.from([...glide(3), ...glide(3), ...glide(3)]));
  expectClose(
    hear.mock.calls.map(([mel]) => mel.frames),
    [300, 300, 300],
    5,
  );
  hear.mockRestore();
});

test('an unknown language is answered with the known ones', async () => {
  await expect(SpeechRecogniser.open({ ...options, language: 'English' })).rejects.toThrow(
    /Give one of en, nl/,
  );
});

test('a loop is cut back to its first turn, and "no, no, no" is none', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: 9 }), fc.integer({ min: 1, max: 12 }), (before, period) => {
      const ids = Array.from({ length: 60 }, (_, at) => (at < before ? -1 - at : (at - before) % period));
      expect(findLoop(ids)).toBe(before + period);
    }),
  );
  expect(findLoop([1, 2, 1, 2, 1, 2])).toBeNull();
});

test('starting over is an echo only when no sound is left', () => {
  const [ids, steps] = [
    [1, 2, 3, 4, 1, 2, 3],
    [5, 20, 40, 60, 5, 20, 40],
  ];
  expect([findEcho(ids, steps, 55), findEcho(ids, steps, 120)]).toEqual([4, null]);
});

test('tokens are aligned to where they attend, and a word to its sound', () => {
  const edges = [0, 12, 20, 45, 60];
  const attention = [0, 1, 2, 3].map((token) => [
    Float32Array.from({ length: 80 }, (_, step) =>
      step >= edges[token] && step < edges[token + 1] ? 1 : 0.01,
    ),
  ]);
  expectClose(alignTokens(attention, 60), edges.slice(0, -1), 1.5);
  const levels = Array.from({ length: 100 }, (_, frame) =>
    frame < 3 || (frame >= 60 && frame < 90) ? 0 : -6,
  );
  expect(pauseTrimmer(levels)(0, 100)).toEqual([60, 90]);
});

test('tokens become words with their punctuation, and words sentences, with or without spaces', () => {
  const tiger = Buffer.from('虎');
  const tokens = [' Ti', 'gers', ' run', '.', tiger.subarray(0, 2), tiger.subarray(2), '走'].map((part) =>
    Buffer.from(part),
  );
  const words = spellWords([...tokens.keys()], (ids) =>
    Buffer.concat(ids.map((id) => tokens[id])).toString(),
  );
  expect(words.map(Object.values)).toEqual([
    ['Tigers', 0, 2],
    ['run.', 2, 3],
    ['虎', 4, 6],
    ['走', 6, 7],
  ]);
  const timed = words.map(({ text }, at) => ({ text, startS: at, endS: at + 0.9, probability: 1 }));
  expect(toSegments(timed).map(({ text }) => text)).toEqual(['Tigers run.', '虎走']);
});
