import { isDeepStrictEqual } from 'node:util';
import type { Home } from '../files/home.js';
import type { Credit } from '../fvid/footage.js';
import type { Recipe } from '../fvid/header.js';
import { finderId, type FinderOptions } from '../vision/finder.js';
import { FPS, HEIGHT, RECIPE_REVISION } from './recipe.js';
import type { Summary } from './summary.js';

export interface FootageOptions {
  home: Home;
  /** 'motion', a model's name or a folder. */
  detector?: string;
  /** More things to name. */
  labels?: readonly string[];
  /** The most rows that a picture keeps; 1080 by default. */
  height?: number;
  /** 30 by default. */
  fps?: number;
}

/** How new footage is to be made, and which existing footage will do instead. */
export class Wishes {
  readonly recipe: Recipe;
  readonly finder: Omit<FinderOptions, 'onProgress' | 'signal'>;
  private readonly required: Partial<Recipe>;

  /** With `onlyAsGiven`, footage made with other settings will do, unless those settings are named. */
  constructor({ home, detector, labels, height, fps }: FootageOptions, onlyAsGiven = false) {
    for (const [name, value, { lowest, highest }] of [
      ['height', height, HEIGHT],
      ['fps', fps, FPS],
    ] as const) {
      if (value !== undefined && !(value >= lowest && value <= highest)) {
        throw new RangeError(`${name} must be from ${lowest} to ${highest}, and is ${value}.`);
      }
    }
    this.finder = { detector, labels, modelsFolder: home.models };
    const recipe = (this.recipe = {
      revision: RECIPE_REVISION,
      maxHeight: 2 * Math.floor((height ?? HEIGHT.default) / 2),
      fps: Math.round((fps ?? FPS.default) * 1000) / 1000,
      finder: finderId(this.finder),
    });
    this.required = onlyAsGiven
      ? {
          ...(height === undefined ? {} : { maxHeight: recipe.maxHeight }),
          ...(fps === undefined ? {} : { fps: recipe.fps }),
          ...(detector === undefined && !labels?.length ? {} : { finder: recipe.finder }),
        }
      : recipe;
  }

  /** Footage keeps its credit when the file beside the video is lost. */
  accepts(footage: Summary, credit: Credit | null): boolean {
    return (
      isDeepStrictEqual({ ...footage.recipe, ...this.required }, footage.recipe) &&
      (credit === null || isDeepStrictEqual(credit, footage.credit))
    );
  }
}
