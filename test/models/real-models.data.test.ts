// The real weights, against references.json and on what they are for.
import { loadImage, createCanvas } from '@napi-rs/canvas';
import { mean } from 'simple-statistics';
import { describe, expect, onTestFinished, test } from 'vitest';
import { PiperVoices } from '../../src/analysis/head/render/voices.js';
import { seededRandom } from '../../src/math/random.js';
import { dot } from '../../src/math/vector.js';
import { logMel } from '../../src/models/log-mel.js';
import { PatchEncoder } from '../../src/models/patch-encoder.js';
import { SentenceEmbedder } from '../../src/models/sentence-embedder.js';
import { SpeechRecogniser } from '../../src/models/speech-recogniser.js';
import { VisionLanguageModel } from '../../src/models/vision-language.js';
import { WHOLE_PICTURE } from '../../src/vision/boxes.js';
import { cropToPlanes } from '../../src/vision/picture.js';
import { realData } from '../support/folders.js';
import { MODELS_FOLDER as modelsFolder } from '../support/models.js';
import { expectClose } from './close-to.js';
import references from './references.json';
import { glide, ripples } from './signals.js';

const TEXT = 'A raccoon looks at 2 cats.';

async function opened<Model extends { close() }>(opening: Promise<Model>) {
  const model = await opening;
  onTestFinished(() => model.close());
  return model;
}

test("SmolVLM gives the transformers library's likelihoods, alone or among others, and names what it sees", async () => {
  const model = await opened(VisionLanguageModel.open({ modelsFolder }));
  const image = await loadImage(realData('images', 'raccoon-voc', 'images', 'raccoon-1.jpg'));
  const { width, height } = image;
  const context = createCanvas(width, height).getContext('2d');
  context.drawImage(image, 0, 0);
  const rgb = new Uint8Array(context.getImageData(0, 0, width, height).data.filter((_, at) => at % 4 < 3));
  const planes = cropToPlanes(
    { rgb, width, height },
    WHOLE_PICTURE,
    { width: 512, height: 512 },
    model.levels,
  );
  const seen = await model.readPrompt([await model.encodePicture(planes), 'What is this?']);
  const score = async (prompt, ...others) =>
    (await model.score(prompt, [...others, TEXT], { withEnd: true }))
      .at(-1)
      .map((token) => token.logLikelihood);

  expectClose(await score(await model.readPrompt(['What is this?'])), references.visionLanguage.text, 2e-3);
  expectClose(await score(seen), references.visionLanguage.picture, 0.35);
  expectClose(await score(seen, 'A raccoon sleeps.', 'Two elephants.'), await score(seen), 1e-3);
  expect((await model.generate(seen, { opening: 'This is a', maxTokens: 8 }))[0].text).toMatch(/raccoon/i);
});

test("sentence vectors are the transformers library's, in any batch, and near for near meanings", async () => {
  const model = await opened(SentenceEmbedder.open({ modelsFolder }));
  const texts = [
    TEXT,
    'a tiger in the snow',
    'a big cat in winter',
    'a form for the tax',
    '',
    'long '.repeat(5000),
  ];
  const [known, tiger, cat, tax, ...odd] = await model.embed(texts);
  expectClose(known.subarray(0, 8), references.sentence, 2e-4);
  expectClose((await model.embed([texts[1]]))[0], tiger, 1e-5);
  expect(dot(tiger, cat)).toBeGreaterThan(dot(tiger, tax) + 0.3);
  expectClose(
    odd.map((vector) => dot(vector, vector)),
    [1, 1],
    1e-5,
  );
});

test("patch features are the transformers library's", async () => {
  const model = await opened(PatchEncoder.open({ modelsFolder }));
  const rgb = Uint8Array.from(ripples(128 * 64 * 3), (value) => 128 + 127 * value);
  Object.values(await model.encode({ rgb, width: 128, height: 64 })).forEach(({ data, dims }, scale) => {
    const area = dims[1] * dims[2];
    const means = Array.from({ length: 8 }, (_, channel) =>
      mean([...data.subarray(channel * area, (channel + 1) * area)]),
    );
    expectClose(means, references.patches[scale], 2e-3);
  });
});

describe('Whisper', () => {
  const open = () => opened(SpeechRecogniser.open({ modelsFolder, model: 'whisper-tiny' }));

  test("gives the transformers library's tokens", async () => {
    const settings = { steps: 1500, lastSoundStep: 100, maxTokens: 3, language: 'en' };
    const { tokens, noSpeech } = await (await open())['whisper'].hear(logMel(glide(2)), settings);
    expect(tokens.map(({ id }) => id)).toEqual(references.whisper.ids);
    expectClose(
      [noSpeech, ...tokens.map(({ logChance }) => logChance)],
      [references.whisper.noSpeech, ...references.whisper.logChances],
      0.1,
    );
  });

  test('finds each sentence and its time, in short sound and across windows', async () => {
    const [model, voices] = [await open(), await opened(PiperVoices.open({ modelsFolder }))];
    const lines = {
      1: 'I went to the market yesterday.',
      12: 'Look at the window over there.',
      29: 'The weather is very nice today.',
    };
    const random = seededRandom(1);
    const sound = Float32Array.from({ length: 35 * 16_000 }, () => 0.0005 * random.normal());
    const edgesS = [];
    for (const [atS, text] of Object.entries(lines)) {
      const said = (await voices.say(text, 2)).filter((_, at) => at % 3 === 0);
      sound.set(said, Number(atS) * 16_000);
      edgesS.push(Number(atS), Number(atS) + said.length / 16_000);
    }
    const { language, segments } = await model.transcribe(sound);
    expect([language, ...segments.map(({ text }) => text)]).toEqual(['en', ...Object.values(lines)]);
    expectClose(
      segments.flatMap(({ startS, endS }) => [startS, endS]),
      edgesS,
      0.3,
    );
    const short = await model.transcribe(sound.subarray(0, 4 * 16_000));
    expect(short.segments.flatMap(({ words }) => words.map(({ text }) => text.replace('.', '')))).toEqual(
      lines[1].slice(0, -1).split(' '),
    );
  });

  test('hears no words in noise or a tone', async () => {
    const [model, random] = [await open(), seededRandom(2)];
    for (const sound of [glide(2), Float32Array.from({ length: 48_000 }, () => 0.05 * random.normal())]) {
      expect(await model.transcribe(sound)).toEqual({ language: null, segments: [] });
    }
  });
});
