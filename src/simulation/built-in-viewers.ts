import type { Random } from '../math/random.js';
import { characterRandom, ModelViewer, type Physiology } from './model-viewer.js';
import * as tastes from './tastes.js';
import { drawTiring, suddenTiring, type Tiring, TIRING_STYLES } from './tiring.js';
import type { ViewerSetup } from './viewer.js';

export interface ViewerKind {
  taste(random: Random, topics: string[]): tastes.Taste;
  /** Left out, seeds take the styles of tiring in turn. */
  tiring?: Tiring;
}

export const VIEWER_KINDS = {
  'one-favourite': { taste: tastes.anyFavourite },
  graded: { taste: tastes.gradedTastes },
  'no-preference': { taste: () => tastes.noPreference },
  'changing-taste': { taste: tastes.changingTaste },
  'calm-lover': { taste: () => tastes.likesCalm },
  'action-lover': { taste: () => tastes.likesAction },
  'dolphin-lover': { taste: () => tastes.fondOf('dolphin'), tiring: suddenTiring(210, 330) },
} satisfies Record<string, ViewerKind>;

export function builtInViewer(kind: ViewerKind, setup: ViewerSetup, physiology?: Physiology): ModelViewer {
  const random = characterRandom(setup.seed);
  const taste = kind.taste(random, setup.topics);
  const tiring = kind.tiring ?? drawTiring(random, TIRING_STYLES[setup.seed % TIRING_STYLES.length]!);
  return new ModelViewer(setup.seed, { taste, tiring }, physiology);
}
