import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { Home } from '../../files/home.js';
import type { Box } from '../../fvid/footage.js';
import type { ModelOptions } from '../../models/model-choice.js';
import { type EncodedPicture, type ScoredToken, VisionLanguageModel } from '../../models/vision-language.js';
import { cropToPlanes, type RgbPicture } from '../../vision/picture.js';
import { tidyCandidates } from './candidates.js';
import { attendedPart, blindView, gazeView, viewSettings } from './gaze-view.js';
import { proposeCaptions } from './propose.js';
import { type RankedCaption, rankCaptions, scoreCaption, scoredText, type TokenScores } from './score.js';
import { MOST_FRAMES, usualThreads, type ViewSettings } from './settings.js';
import type { Sight } from './sight.js';

/** Of the prompts tried, this one told objects apart best. */
const QUESTION = 'What is this?';
const WHOLE: Box = { x: 0.5, y: 0.5, width: 1, height: 1 };
/** Enough for every view of a video's frames. */
const KEPT_VIEWS = 4 * MOST_FRAMES;

export interface CaptionerOptions extends Partial<ViewSettings>, Omit<ModelOptions, 'modelsFolder'> {
  home: Home;
}

/** Scores captions by gaze, with one vision-language model that stays loaded until it is closed. */
export class Captioner {
  /** By their pixels, so that the viewers of one picture share its full view. */
  private readonly encoded = new LRUCache<string, EncodedPicture>({ max: KEPT_VIEWS });

  private constructor(
    readonly model: VisionLanguageModel,
    readonly settings: ViewSettings,
  ) {}

  /** Downloads the model if need be. */
  static async open({ home, threads = usualThreads(), ...options }: CaptionerOptions): Promise<Captioner> {
    const settings = viewSettings(options);
    const model = await VisionLanguageModel.open({ ...options, threads, modelsFolder: home.models });
    return new Captioner(model, settings);
  }

  /** Best first. `sights` are one picture, or the frames of one clip. Without candidates, the model proposes some. */
  async rank(
    sights: readonly Sight[],
    candidates?: readonly string[],
    onProgress?: (share: number) => void,
  ): Promise<RankedCaption[]> {
    if (sights.length === 0) throw new Error('There is no picture to caption.');
    const steps = sights.length * (candidates ? 1 : 2);
    let done = 0;
    const proposed: string[] = [];
    for (const sight of candidates ? [] : sights) {
      // Not from the gaze view, in which the model would describe the blur.
      const closeUp = await this.encode(sight.picture, attendedPart(sight, this.settings));
      const pictures = [
        { picture: closeUp, label: sight.label },
        { picture: await this.encode(sight.picture) },
      ];
      proposed.push(...(await proposeCaptions(this.model, pictures)));
      onProgress?.(++done / steps);
    }
    const texts = candidates ? tidyCandidates(candidates) : tidyCandidates(proposed, "The model's answer");

    const frames: TokenScores[][] = texts.map(() => []);
    for (const sight of sights) {
      const gaze = await this.likelihoods(gazeView(sight, this.settings), texts);
      const full = await this.likelihoods(sight.picture, texts);
      const blind = await this.likelihoods(blindView(sight, this.settings), texts);
      frames.forEach((own, at) => own.push({ full: full[at]!, gaze: gaze[at]!, blind: blind[at]! }));
      onProgress?.(++done / steps);
    }
    const scored = texts.map((text, at) => scoreCaption(text, frames[at]!));
    // A close-up can mislead the model, so its own captions must hold for the whole picture too.
    const borneOut = scored.filter(({ score, support }) => score + support > 0);
    return rankCaptions(candidates || borneOut.length === 0 ? scored : borneOut);
  }

  close(): Promise<void> {
    return this.model.close();
  }

  private async likelihoods(view: RgbPicture, texts: string[]): Promise<ScoredToken[][]> {
    const prompt = await this.model.readPrompt([await this.encode(view), QUESTION]);
    return this.model.score(prompt, texts.map(scoredText));
  }

  /** A picture, or a part of it, as the model reads it. */
  async encode(picture: RgbPicture, part = WHOLE): Promise<EncodedPicture> {
    const { model } = this;
    const key = JSON.stringify([
      picture.width,
      part,
      createHash('sha256').update(picture.rgb).digest('base64'),
    ]);
    const size = { width: model.sidePx, height: model.sidePx };
    const encoded =
      this.encoded.get(key) ?? (await model.encodePicture(cropToPlanes(picture, part, size, model.levels)));
    this.encoded.set(key, encoded);
    return encoded;
  }
}
