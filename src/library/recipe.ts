import type { Shot } from '../fvid/footage.js';

export const RECIPE_REVISION = 1;
export const HEIGHT = { default: 1080, lowest: 90, highest: 2160 };
export const FPS = { default: 30, lowest: 5, highest: 120 };
/** A second, less a frame or two of black. */
export const SHORTEST_CLIP_S = 0.9;
export const LONGEST_VIDEO_S = 12 * 3600;

/** Whether a shot is offered as a clip. */
export function isLongEnough(
  { fromFrame, toFrame }: Pick<Shot, 'fromFrame' | 'toFrame'>,
  fps: number,
): boolean {
  return toFrame - fromFrame >= Math.round(SHORTEST_CLIP_S * fps);
}
