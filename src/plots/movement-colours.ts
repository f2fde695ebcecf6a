import type { Movement } from '../gaze/step.js';

/** From the Okabe-Ito set, which colour-blind readers can tell apart. */
export const MOVEMENT_COLOURS: Record<Movement, string> = {
  fixation: '#0072b2',
  saccade: '#d55e00',
  pso: '#cc79a7',
  pursuit: '#009e73',
  blink: '#e6c700',
  lost: '#aaaaaa',
};
