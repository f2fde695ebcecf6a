import type { ShotFollower } from './follower.js';
import { followMotion } from './motion-follower.js';

export type { Enlarge, ShotFollower, ShotObjects } from './follower.js';
export { MOVING_OBJECT } from './motion-detector.js';
export type { RgbPicture, Size } from './picture.js';

export interface FinderOptions {
  /** 'motion', a model's name, a folder, or undefined for the default. */
  detector?: string;
  /** More things to name. */
  labels?: readonly string[];
  /** Where downloaded models and taught classes are kept. */
  modelsFolder: string;
  /** For the model; default 1. */
  threads?: number;
  /** Called while a model is downloaded. */
  onProgress?: (progress: { name: string; doneBytes: number; totalBytes: number }) => void;
}

export interface ObjectFinder {
  followShot(fps: number): ShotFollower;
  close(): Promise<void>;
}

/** Names what a finder would find, without loading a model. Footage is analysed again when it changes. */
export function finderId(options: FinderOptions): string {
  return `motion/1${options.detector === 'motion' ? '' : '/default'}`;
}

export async function openObjectFinder(options: FinderOptions): Promise<ObjectFinder> {
  if (options.detector !== undefined && options.detector !== 'motion') {
    throw new Error(`There is no detector "${options.detector}". Use --detector motion.`);
  }
  return { followShot: followMotion, close: async () => {} };
}
