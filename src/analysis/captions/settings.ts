import { availableParallelism } from 'node:os';
import { clamp } from '../../math/scalar.js';

export const VIEW_STYLES = ['foveated', 'heatmap'] as const;

/** How the gaze view is drawn. */
export interface ViewSettings {
  /** `foveated` blurs what was not looked at. `heatmap` fades it to grey. */
  view: (typeof VIEW_STYLES)[number];
  /** The spread of attention around a gaze point, tracker error included. */
  sigmaDeg: number;
  /** The standard deviation of the foveated view's blur. */
  blurDeg: number;
}

export const DEFAULT_VIEW: ViewSettings = { view: 'foveated', sigmaDeg: 4, blurDeg: 3 };

/** The frames of a video that are scored. */
export const DEFAULT_FRAMES = 3;
export const MOST_FRAMES = 32;
export const DEFAULT_HITS = 10;
export const MOST_HITS = 1000;

const MOST_USEFUL_THREADS = 8;

/** For the model. `coreShare` is how much of the machine it may take. */
export function usualThreads(coreShare = 1): number {
  return clamp(Math.floor(coreShare * availableParallelism()), 1, MOST_USEFUL_THREADS);
}
