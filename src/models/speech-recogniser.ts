// Sound of any length to timed words, with guards against Whisper's two habits: words out of noise, and loops.
import { mean } from 'simple-statistics';
import { logMel, MEL_HOP_S, type Spectrogram, SPEECH_RATE_HZ } from './log-mel.js';
import { type ModelFamily, type ModelOptions, obtainChosen } from './model-choice.js';
import { repeatsItself } from './repetition.js';
import { type Segment, spellWords, toSegments, type Word } from './transcript.js';
import { type Hearing, STEP_S, Whisper } from './whisper.js';
import { alignTokens, frameLevels, pauseTrimmer, quietLevel } from './word-times.js';

export type { Segment, Word };

export const SPEECH_MODELS: ModelFamily = {
  job: 'speech',
  known: [
    { repository: 'openai/whisper-base', revision: 'e37978b90ca9030d5170a5c07aadb050351a65bb' },
    { repository: 'openai/whisper-tiny', revision: '169d4a4341b33bc18d8881c4b69c2e104e1cc0af' },
    { repository: 'openai/whisper-small', revision: '973afd24965f72e36ca33b3055d56a652f456b4d' },
  ],
};

const LEAST_SOUND_S = 0.1;
/** log10 of a frame's power: a few steps of 16-bit sound. */
const SILENCE_LEVEL = -5;
/** A full window ends in the quietest moment of its last seconds, so as not to cut a word. */
const CUT_SEARCH_S = 8;
const CUT_QUIET_FRAMES = 20;
/** Fast speech in a script that takes a token for each byte. */
const MOST_TOKENS_PER_S = 20;
const SPARE_TOKENS = 10;
const SHORT_WINDOW = { leastS: 7, paddingS: 2, leastLogChance: -0.8, mostNoSpeech: 0.4, repeatTokens: 3 };
/** Words are believed if they are likely enough, and must be likelier still if the model doubts that anyone spoke. */
const BELIEF = { leastLogChance: -1.6, doubtingNoSpeech: 0.6, leastLogChanceInDoubt: -0.5 };

export interface SpeechOptions extends ModelOptions {
  /** Such as `en`. By default it is told from the first speech of each sound, which needs a few seconds. */
  language?: string;
}

export interface TranscribeOptions {
  /**
   * How much sound and padding the encoder is first given; 30 is what it was trained on. By default short sound
   * gets a short window, which is cheaper. A result in doubt is always made again in the full one.
   */
  windowS?: number;
  signal?: AbortSignal;
}

export interface Transcript {
  /** Null if nobody spoke. */
  language: string | null;
  segments: Segment[];
}

export class SpeechRecogniser {
  private constructor(
    readonly name: string,
    private readonly whisper: Whisper,
    private readonly language?: string,
  ) {}

  /** Downloads and converts the model if need be. */
  static async open(options: SpeechOptions): Promise<SpeechRecogniser> {
    const model = await obtainChosen(SPEECH_MODELS, 'whisper', options);
    const whisper = await Whisper.open(model, options.threads);
    const language = options.language?.toLowerCase();
    if (language !== undefined && !whisper.languages.includes(language)) {
      await whisper.close();
      throw new Error(
        `${model.name} knows no language "${language}". Give one of ${whisper.languages.sort().join(', ')}.`,
      );
    }
    return new SpeechRecogniser(model.name, whisper, language);
  }

  /** `samples` are mono, in -1..1, at `SPEECH_RATE_HZ`. */
  async transcribe(samples: Float32Array, { windowS, signal }: TranscribeOptions = {}): Promise<Transcript> {
    const words: Word[] = [];
    let { language } = this;
    for (let fromS = 0; samples.length / SPEECH_RATE_HZ - fromS >= LEAST_SOUND_S;) {
      signal?.throwIfAborted();
      const { mel, levels } = this.nextWindow(samples.subarray(Math.round(fromS * SPEECH_RATE_HZ)));
      const hearing =
        Math.max(...levels) > SILENCE_LEVEL ? await this.hear(mel, levels, language, windowS) : null;
      let heardS = mel.frames * MEL_HOP_S;
      if (hearing && isSpeech(hearing)) {
        language = hearing.language;
        const found = this.timeWords(hearing, levels);
        words.push(
          ...found.map((word) => ({
            ...word,
            startS: toHop(fromS + word.startS),
            endS: toHop(fromS + word.endS),
          })),
        );
        // What was said after a loop began has not been heard yet.
        if (!hearing.isComplete && found.length > 0) heardS = Math.max(found.at(-1)!.endS, heardS / 3, 2);
      }
      fromS += heardS;
    }
    return { language: words.length > 0 ? language! : null, segments: toSegments(words) };
  }

  close(): Promise<void> {
    return this.whisper.close();
  }

  private nextWindow(samples: Float32Array): { mel: Spectrogram; levels: number[] } {
    const { max_source_positions: fullSteps, num_mel_bins: bands } = this.whisper.config;
    const fullSamples = Math.round(fullSteps * STEP_S * SPEECH_RATE_HZ);
    const mel = logMel(samples.subarray(0, fullSamples), { bands });
    const levels = frameLevels(mel);
    if (samples.length <= fullSamples) return { mel, levels };
    const loudness = (cut: number): number =>
      mean(levels.slice(cut - CUT_QUIET_FRAMES, cut + CUT_QUIET_FRAMES));
    let frames = mel.frames - CUT_QUIET_FRAMES;
    for (let cut = frames; cut > Math.max(mel.frames / 2, mel.frames - CUT_SEARCH_S / MEL_HOP_S); cut--) {
      if (loudness(cut) < loudness(frames)) frames = cut;
    }
    return {
      mel: { values: mel.values.subarray(0, frames * bands), frames, bands },
      levels: levels.slice(0, frames),
    };
  }

  private async hear(
    mel: Spectrogram,
    levels: number[],
    language?: string,
    windowS?: number,
  ): Promise<Hearing> {
    const soundS = mel.frames * MEL_HOP_S;
    const quiet = quietLevel(levels);
    const lastSoundStep = (levels.findLastIndex((level) => level > quiet) * MEL_HOP_S) / STEP_S;
    const settings = { language, lastSoundStep, maxTokens: SPARE_TOKENS + MOST_TOKENS_PER_S * soundS };
    const firstS = Math.max(soundS, windowS ?? Math.max(SHORT_WINDOW.leastS, soundS + SHORT_WINDOW.paddingS));
    const [steps, fullSteps] = [Math.ceil(firstS / STEP_S), this.whisper.config.max_source_positions];
    if (steps < fullSteps) {
      const hearing = await this.whisper.hear(mel, { ...settings, steps });
      if (isBeyondDoubt(hearing)) return hearing;
    }
    return this.whisper.hear(mel, { ...settings, steps: fullSteps });
  }

  private timeWords({ tokens, attention }: Hearing, levels: number[]): Word[] {
    const framesPerStep = STEP_S / MEL_HOP_S;
    const starts = alignTokens(attention, Math.ceil(levels.length / framesPerStep));
    const trim = pauseTrimmer(levels);
    return spellWords(
      tokens.map(({ id }) => id),
      (ids) => this.whisper.tokenizer.decode(ids),
    ).map(({ text, from, to }) => {
      const [start, end] = trim(starts[from]! * framesPerStep, starts[to]! * framesPerStep);
      const probability = mean(tokens.slice(from, to).map(({ logChance }) => Math.exp(logChance)));
      return { text, startS: start * MEL_HOP_S, endS: end * MEL_HOP_S, probability };
    });
  }
}

function toHop(timeS: number): number {
  return Math.round(timeS / MEL_HOP_S) / (1 / MEL_HOP_S);
}

function meanLogChance({ tokens }: Hearing): number {
  return tokens.length > 0 ? mean(tokens.map(({ logChance }) => logChance)) : -Infinity;
}

function isSpeech(hearing: Hearing): boolean {
  const isInDoubt = hearing.noSpeech > BELIEF.doubtingNoSpeech;
  return meanLogChance(hearing) > (isInDoubt ? BELIEF.leastLogChanceInDoubt : BELIEF.leastLogChance);
}

/** In a window shorter than it was trained on, Whisper tends to say the same thing again. */
function isBeyondDoubt(hearing: Hearing): boolean {
  return (
    hearing.isComplete &&
    hearing.noSpeech < SHORT_WINDOW.mostNoSpeech &&
    meanLogChance(hearing) > SHORT_WINDOW.leastLogChance &&
    !repeatsItself(
      hearing.tokens.map(({ id }) => id),
      SHORT_WINDOW.repeatTokens,
    )
  );
}
