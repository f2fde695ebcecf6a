import type { Random } from '../../math/random.js';
import type { Brush } from './paint.js';

export const SCENE_S = 12;

export type Ambience = 'jungle' | 'wind' | 'surf' | 'deep';

export type Act = (brush: Brush, timeS: number) => void;

/** One demo clip: moving things between two still layers. The camera never moves. */
export interface Scene {
  ambience: Ambience;
  back(brush: Brush, random: Random): void;
  act: Act[];
  front?(brush: Brush, random: Random): void;
}
