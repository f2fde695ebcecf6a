// What the two models saw in one picture, before any of it is given a name.
import type { Box } from '../fvid/footage.js';
import { areaOf, overlap, sharedArea } from './boxes.js';

/** One of the boxes that DETR offers for every picture. Most hold nothing, or repeat another. */
export interface Proposal extends Box {
  /** The probability that it holds an object. */
  score: number;
  /** DETR's likeliest class for it. */
  guess: string;
  guessScore: number;
  features: Float32Array;
}

/** What the classifier made of a part of the picture. */
export interface Appearance {
  /** Of length 1. */
  features: Float32Array;
  /** A probability for each ImageNet class. */
  classes: Float32Array;
}

export interface Crop extends Appearance {
  proposal: Proposal;
}

export interface Scene {
  /** The surest first. */
  proposals: Proposal[];
  /** The few that the classifier looked at. */
  crops: Crop[];
}

const SAME_OBJECT_OVERLAP = 0.55;
const LEAST_CROP_OVERLAP = 0.3;
const MOSTLY_INSIDE = 0.8;

/** Drops each box that repeats an earlier one. */
export function withoutRepeats<Kept extends Box>(boxes: readonly Kept[]): Kept[] {
  const kept: Kept[] = [];
  for (const box of boxes)
    if (kept.every((other) => overlap(other, box) < SAME_OBJECT_OVERLAP)) kept.push(box);
  return kept;
}

/**
 * The crop that speaks for a proposal: its own, or else that of a proposal that DETR took for the same
 * thing, as in a herd. `trust` is how far to believe it.
 */
export function cropFor(proposal: Proposal, crops: readonly Crop[]): { crop: Crop; trust: number } | null {
  const nearest = crops.toSorted((a, b) => overlap(b.proposal, proposal) - overlap(a.proposal, proposal))[0];
  if (nearest && overlap(nearest.proposal, proposal) >= LEAST_CROP_OVERLAP)
    return { crop: nearest, trust: 1 };
  const alike = crops.find((crop) => crop.proposal.guess === proposal.guess);
  if (alike) return { crop: alike, trust: 0.8 };
  const around = crops.find((crop) => sharedArea(crop.proposal, proposal) > MOSTLY_INSIDE * areaOf(proposal));
  return around ? { crop: around, trust: 0.4 } : null;
}
