// The figures of docs/models.md:  npx tsx bench/models/run.ts [the test/data folder of Debian's pocketsphinx-testdata]
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { mean, median } from 'simple-statistics';
import { readMonoSound } from '../../src/media/sound.js';
import { SPEECH_RATE_HZ } from '../../src/models/log-mel.js';
import { SpeechRecogniser } from '../../src/models/speech-recogniser.js';
import { VisionLanguageModel } from '../../src/models/vision-language.js';
import { WHOLE_PICTURE } from '../../src/vision/boxes.js';
import { cropToPlanes } from '../../src/vision/picture.js';
import { readPicture } from '../../src/vision/teach/picture-file.js';
import { MODELS_FOLDER as modelsFolder } from '../../test/support/models.js';
import { DATA, timed } from '../support.js';

const PHOTO_FOLDERS = [
  'bear-yolo/images',
  'raccoon-voc/images',
  'wildlife-coco/valid',
  'marine-yolo/valid/images',
];
const DIGITS = { 4: 'four', 5: 'five', 7: 'seven', 8: 'eight', 10: 'ten', mr: 'mister' };

/** Each photograph's own caption at 512 px is scored, with the others', at every side. */
async function measureSides() {
  const photos = await Promise.all(
    PHOTO_FOLDERS.map((name) => {
      const folder = join(DATA, 'images', name);
      return readPicture(join(folder, readdirSync(folder).filter((file) => /\.jpe?g$/i.test(file))[10]));
    }),
  );
  const captions: string[] = [];
  let fullScores: number[] | undefined;
  for (const sidePx of [512, 384, 256]) {
    const model = await VisionLanguageModel.open({ modelsFolder, sidePx });
    const ms = { encode: [], prompt: [], score: [] };
    const time = async <Result>(part: keyof typeof ms, work: () => Promise<Result>) => {
      let result: Result;
      ms[part].push(1000 * (await timed(async () => (result = await work()))).cpuS);
      return result!;
    };
    const prompts = [];
    for (const photo of photos) {
      const planes = cropToPlanes(photo, WHOLE_PICTURE, { width: sidePx, height: sidePx }, model.levels);
      const picture = await time('encode', () => model.encodePicture(planes));
      prompts.push(
        await time('prompt', () => model.readPrompt([picture, 'Describe the image in one sentence.'])),
      );
      if (!fullScores) captions.push((await model.generate(prompts.at(-1), { maxTokens: 20 }))[0].text);
    }
    const scores: number[] = [];
    for (const prompt of prompts) {
      scores.push(
        ...(await time('score', () => model.score(prompt, captions)))
          .flat()
          .map((token) => token.logLikelihood),
      );
    }
    fullScores ??= scores;
    const change = mean(scores.map((score, at) => Math.abs(score - fullScores![at])));
    const costs = Object.entries(ms).map(([part, runs]) => `${part} ${median(runs).toFixed(0)}`);
    console.log(`${sidePx} px: CPU ms to ${costs.join(', ')}; a token changes by ${change.toFixed(2)} nats`);
    await model.close();
  }
}

function wordErrors(said: string, heard: string) {
  const [a, b] = [said, heard].map((text) =>
    (text.toLowerCase().match(/\w+/g) ?? []).map((word) => DIGITS[word] ?? word),
  );
  let row = [...b.keys(), b.length];
  for (const word of a) {
    const next = [row[0] + 1];
    b.forEach((other, at) =>
      next.push(Math.min(row[at] + Number(word !== other), row[at + 1] + 1, next[at] + 1)),
    );
    row = next;
  }
  return { errors: row.at(-1)!, words: a.length };
}

async function measureSpeech(folder: string) {
  const clips: { said: string; samples: Float32Array }[] = [];
  for (const list of ['librivox/transcription', 'cards/cards.transcription']) {
    for (const [, said, name] of readFileSync(join(folder, list), 'utf8').matchAll(
      /<s>(.*)<\/s> \((.*)\)/g,
    )) {
      const path = join(folder, list, '..', `${name}.wav`);
      clips.push({
        said,
        samples: await readMonoSound(path, SPEECH_RATE_HZ, { fromS: 0, durationS: 30 }, true),
      });
    }
  }
  for (const model of ['whisper-tiny', 'whisper-base']) {
    const recogniser = await SpeechRecogniser.open({ modelsFolder, model, language: 'en' });
    for (const windowS of [undefined, 30]) {
      const total = { errors: 0, words: 0 };
      const { cpuS } = await timed(async () => {
        for (const { said, samples } of clips) {
          const { segments } = await recogniser.transcribe(samples, { windowS });
          const { errors, words } = wordErrors(said, segments.map(({ text }) => text).join(' '));
          Object.assign(total, { errors: total.errors + errors, words: total.words + words });
        }
      });
      const cost = `${((1000 * cpuS) / clips.length).toFixed(0)} CPU ms a clip`;
      console.log(
        `${model}, ${windowS ? 'full' : 'short'} window: ${total.errors} errors in ${total.words} words, ${cost}`,
      );
    }
    await recogniser.close();
  }
}

await measureSides();
if (process.argv[2]) await measureSpeech(process.argv[2]);
