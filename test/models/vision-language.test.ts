import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test, vi } from 'vitest';
import { VisionLanguageModel } from '../../src/models/vision-language.js';
import { scratchFolder } from '../support/folders.js';
import { writeTinyVisionLanguage } from '../support/tiny-models.js';
import { expectClose } from './close-to.js';
import references from './references.json';
import { ripples } from './signals.js';

const options = { modelsFolder: scratchFolder(), model: writeTinyVisionLanguage(scratchFolder()) };
let model: VisionLanguageModel, picture, prompt;
beforeAll(async () => {
  model = await VisionLanguageModel.open(options);
  picture = await model.encodePicture(ripples(3 * 32 * 32));
  prompt = await model.readPrompt([picture, 'What?']);
});

const scores = async (given, texts, settings = {}) =>
  (await model.score(given, texts, settings)).map((tokens) => tokens.map((token) => token.logLikelihood));

test("likelihoods are the transformers library's: exactly for text, and nearly with the picture tower in bytes", async () => {
  const [blind] = await scores(await model.readPrompt(['What?']), ['A cat'], { withEnd: true });
  expectClose(blind, references.tinyVisionLanguage.text, 1e-3);
  expectClose(
    (await scores(prompt, ['A cat'], { withEnd: true }))[0],
    references.tinyVisionLanguage.picture,
    0.1,
  );
});

test('no text affects the score of another, whatever they share', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', ' '), maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.array(text, { maxLength: 8 }), async (texts) => {
      const together = await scores(prompt, texts);
      for (const [at, alone] of texts.entries())
        expectClose(together[at], (await scores(prompt, [alone]))[0], 1e-4);
    }),
    { numRuns: 25 },
  );
});

test('ten captions take one forward pass, and hundreds take several with the same result', async () => {
  const passes = vi.spyOn(model['language'], 'read');
  const texts = Array.from({ length: 200 }, (_, index) => `${index} cats sit`);
  const few = await scores(prompt, texts.slice(-10));
  expect(passes).toHaveBeenCalledTimes(1);
  expectClose((await scores(prompt, texts)).slice(-10).flat(), few.flat(), 1e-4);
  expect(passes.mock.calls.length).toBeGreaterThan(3);
});

test('the same view gives the same numbers, and another order of pictures others', async () => {
  const again = await model.readPrompt([await model.encodePicture(ripples(3 * 32 * 32)), 'What?']);
  expect(await scores(again, ['A cat'])).toEqual(await scores(prompt, ['A cat']));
  const other = await model.encodePicture(ripples(3 * 32 * 32).reverse());
  const inOrder = async (...parts) => scores(await model.readPrompt(parts), ['A cat']);
  expect(await inOrder(picture, 'and', other)).not.toEqual(await inOrder(other, 'and', picture));
});

test("a text's tokens cover it in order, and split no character", async () => {
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: 'binary', maxLength: 12 }), async (text) => {
      const pieces = (await model.score(prompt, [text]))[0].map(({ start, end }) => text.slice(start, end));
      expect(pieces.join('')).toBe(text);
      expect(pieces.every((piece) => piece.isWellFormed())).toBe(true);
    }),
  );
});

test("a control token's spelling is plain text", async () => {
  expect((await model.score(prompt, ['<end_of_utterance>']))[0]).toHaveLength(' <end_of_utterance>'.length);
});

test('sampled answers follow the seed, and not the number asked for', async () => {
  const sample = (settings) =>
    model.generate(prompt, { temperature: 1, maxTokens: 12, seed: 4, ...settings });
  const four = await sample({ count: 4 });
  expect(new Set(four.map(({ text }) => text)).size).toBe(4);
  expect(await sample({ count: 2 })).toEqual(four.slice(0, 2));
  expect(await sample({ seed: 5 })).not.toEqual(four.slice(0, 1));
  expect(await sample({ topP: 1e-6 })).toEqual(await sample({ temperature: 0 }));
  expect((await sample({ opening: 'A big' }))[0].text).toMatch(/^A big/);
});

test('answers written side by side are those written one by one, in as few passes as one', async () => {
  const other = await model.encodePicture(ripples(3 * 32 * 32).reverse());
  const turns = [
    { parts: [picture, 'What?'], opening: 'A big' },
    { parts: [picture, 'Where?'] },
    { parts: [other, 'What?'], opening: 'A' },
  ];
  const alone = [];
  for (const { parts, opening } of turns)
    alone.push(...(await model.generate(await model.readPrompt(parts), { opening, maxTokens: 8 })));
  const passes = vi.spyOn(model['language'], 'read').mockClear();
  expect(await model.answerEach(turns, { maxTokens: 8 })).toEqual(alone);
  expect(passes).toHaveBeenCalledTimes(1 + 8);
  expect(passes.mock.calls[0][1].filter(({ content }) => typeof content !== 'number')).toHaveLength(
    2 * picture.tokens.length,
  );

  const stopped = await model.answerEach(turns, {
    maxTokens: 8,
    isEnough: (text) => text.startsWith('A big'),
  });
  expect(stopped[0].text.length).toBeLessThan(alone[0].text.length);
  expect(stopped.slice(1)).toEqual(alone.slice(1));
});

test('a smaller side gives as many tokens, and one off the grid is refused', async () => {
  const small = await VisionLanguageModel.open({ ...options, sidePx: 16 });
  expect((await small.encodePicture(ripples(3 * 16 * 16))).tokens).toHaveLength(picture.tokens.length);
  await expect(VisionLanguageModel.open({ ...options, sidePx: 20 })).rejects.toThrow(
    /up to 32 px, in steps of 8/,
  );
});

test('too long a prompt or text is refused', async () => {
  await expect(model.readPrompt(['a '.repeat(4000)])).rejects.toThrow(/reads up to 7168/);
  await expect(model.score(prompt, ['a '.repeat(600)])).rejects.toThrow(/limit is 1024/);
});

test('a model that is unknown, unreachable, incomplete or of another kind gets an error that names the fix', async () => {
  const open = (name) => VisionLanguageModel.open({ modelsFolder: scratchFolder(), model: name });
  await expect(open('smol')).rejects.toThrow(
    /no vision-language model "smol". Give smolvlm-256m-instruct, a folder/,
  );
  await withEmptyHub(() =>
    expect(open(undefined)).rejects.toThrow(
      /Could not download HuggingFaceTB.*HF_ENDPOINT.*copy .* into .*smolvlm-256m-instruct/,
    ),
  );
  const folder = writeTinyVisionLanguage(scratchFolder());
  rmSync(join(folder, 'tokenizer.json'));
  await expect(open(folder)).rejects.toThrow(/lacks the model's tokenizer.json/);
  const config = join(folder, 'config.json');
  writeFileSync(
    config,
    readFileSync(config, 'utf8').replace('"rope_theta"', '"rope_scaling":{},"rope_theta"'),
  );
  await expect(open(folder)).rejects.toThrow(/text_config.rope_scaling/);
});

async function withEmptyHub(use) {
  const hub = createServer((_, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  await once(hub, 'listening');
  vi.stubEnv('HF_ENDPOINT', `http://127.0.0.1:${hub.address()['port']}`).stubEnv('no_proxy', '*');
  await use().finally(() => (hub.close(), vi.unstubAllEnvs()));
}
