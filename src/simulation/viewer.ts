// The contract of a viewer module. See docs/simulation.md.
import type { Box } from '../fvid/footage.js';

/** How often `watch` is called, per simulated second. */
export const LOOKS_PER_S = 60;

/** The visual angle of a simulated viewer's screen. */
export const SCREEN_DEG = { width: 40, height: 22.5 };

export interface SeenObject extends Box {
  label: string;
}

/** What is on screen. During the brightness sequence, `clipId` and `topic` are null. */
export interface View {
  timeS: number;
  clipId: string | null;
  topic: string | null;
  /** The frame's mean linear luminance, 0..1. */
  luminance: number;
  /** The frame's motion, 0..1. */
  action: number;
  objects: readonly SeenObject[];
}

/** What a tracker would measure. x and y run 0..1 from the picture's top left, and can fall outside. */
export interface Reaction {
  x: number;
  y: number;
  pupilMm: number;
  /** 0..1. At 0, as in a blink, the other measures mean nothing. */
  confidence: number;
  /** The truth that sessions are scored by. The engine never sees it. */
  enjoyment?: number;
}

export interface Viewer {
  watch(view: View): Reaction;
}

export interface ViewerSetup {
  seed: number;
  /** The library's topics, sorted. */
  topics: string[];
}

/** A viewer module's default export. */
export type ViewerFactory = (setup: ViewerSetup) => Viewer;
