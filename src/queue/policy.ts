import type { Clip, Shot } from '../fvid/footage.js';
import type { Attention } from '../interest/attention.js';
import type { Estimate } from '../interest/estimate.js';
import type { Appeal } from '../interest/taste.js';

export type { Appeal };

/** How long a clip plays when nothing says otherwise. */
export const USUAL_LENGTH_S = 8;

export const POLICY_NAMES = ['adaptive', 'random', 'fixed', 'yoked', 'classic'] as const;

/** Chooses clips. Only `rank` is needed. */
export interface Policy {
  /**
   * The clips that may come next. The engine draws one in proportion to `weight`, and logs that chance.
   * It also calls this to look ahead, so keep no count of calls and draw no random numbers.
   */
  rank(situation: Situation): Option[];
  /** Whether the clip on screen goes on. Asked from the shortest length to the longest, unless its option set `lengthS`. */
  stays?(playing: Playing): boolean;
  /** Start with two short clips of each topic, in shuffled order, before `rank` is asked. */
  opens?: boolean;
  /** Let the engine end a clip a little early or late where that makes a smoother cut. */
  smoothsExits?: boolean;
}

export interface Option {
  clipId: string;
  /** Zero or more. Default 1. */
  weight?: number;
  /** The keyframe at or before a frame, the smoothest entry point (the default), the nearest in colour, or one drawn evenly. */
  entry?: number | 'smoothest' | 'nearest-colour' | 'any';
  /** How long it plays, if the clip lasts. Default: while `stays` says so, else 8 s. */
  lengthS?: number;
  /** Play the clip's whole video, across its shots, however long it is. */
  whole?: boolean;
  /**
   * Its score apart from the cut into it, in the units of `Join.costs`. With `smoothsExits`, the exit is then
   * chosen together with the next clip, and not only for the likeliest one.
   */
  merit?: number;
  /** Any measure by which the options compare. `stays` is told of the one that promises most. */
  promise?: number;
  /** Named terms whose sum is the logged score. */
  parts?: Record<string, number>;
  /** One short phrase for the operator. */
  reason?: string;
}

/** What a policy knows at a cut. */
export interface Situation {
  /** Where on the stream's timeline the chosen clip will start. */
  streamS: number;
  /** What comes before it, oldest first. */
  history: readonly Played[];
  /** The clips on offer: all but the banned and the last three. Never empty. */
  readonly clips: readonly Clip[];
  /** The topics of those clips. */
  topics: readonly string[];
  /** A topic's clips on offer, unseen ones if it has any, nearest in colour to the outgoing frame first. */
  nearest(topic: string, count: number): Clip[];
  /** A clip of that topic for each main object and each pace that it has, unseen ones if it has any. */
  samples(topic: string): Clip[];
  /** Any clip that can be played, the last three included. */
  find(clipId: string): Clip | null;
  shot(clip: Clip): Shot;
  durationS(clip: Clip): number;
  /** The smoothest way into a clip. */
  join(clip: Clip): Join;
  /** What the belief expects of a clip, or of a topic's unseen clip. */
  appeal(subject: Clip | string): Appeal;
  /** How much more than usual the colour jumps into a topic have cost so far, like `Join.costs`. */
  surcharge(topic: string): number;
  /** How much more than usual the cuts out of a clip have cost so far, like `Join.costs`. */
  exitSurcharge(clip: Clip): number;
  /** A topic's mean pupil so far, with no correction for light. */
  rawPupil(topic: string): number | null;
}

export interface Played {
  clip: Clip;
  streamStartS: number;
  lengthS: number;
}

/** A cut from the outgoing frame into one entry point. */
export interface Join {
  entryFrame: number;
  /** Wasserstein distance, as a share of the range from black to white, averaged over red, green and blue. */
  colourDistance: number;
  /** From where the viewer is expected to look to the incoming subject, in picture widths. */
  gazeDistance: number;
  /** How alike the two subjects are in kind, size and shape, 0..1. */
  objectSimilarity: number;
  /** What each of the three costs `adaptive` at the default smoothness, in units of interest. */
  costs: { colour: number; gaze: number; likeness: number };
}

export interface Playing {
  clip: Clip;
  /** How long it will have played if it is cut now. */
  playedS: number;
  attention: Attention;
  /** Interest in it now, by the belief and the evidence of this showing. */
  interest: Estimate;
  appeal: Appeal;
  /** The head of the queue. */
  next: Appeal;
  /** The option with the highest `promise`, or else the head of the queue. */
  best: Appeal;
}
