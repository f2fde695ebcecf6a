// A taught class is a few linear heads on the frozen models: one says whether a crop shows the class, and
// the others score and adjust DETR's proposals, which were never meant for it.
import type { Box } from '../fvid/footage.js';
import { clamp } from '../math/scalar.js';
import { dot } from '../math/vector.js';
import { areaOf, blendBoxes, type Detection, insidePicture, overlap, sharedArea } from './boxes.js';
import { type Appearance, cropFor, type Proposal, type Scene } from './scene.js';

export interface TaughtClass {
  label: string;
  pictureCount: number;
  /** Weights on a crop's features: about 1 for the class and 0 for anything else. */
  appearance: number[];
  /** Weights on `placingInputs`, if boxes were given. They suit only the detector that is named. */
  placing: { detector: string; quality: number[]; adjustment: number[][] } | null;
}

/** Other animals score up to about 0.35. */
const LEAST_LIKENESS = 0.5;
const SURE_SCORE = 0.35;
const SHADOW_SCORE_SHARE = 0.7;
const SHADOW_AREA_SHARE = 0.3;
const FEATURE_SCALE = 0.3;
const MOST_PER_CLASS = 12;
const REPEAT_OVERLAP = 0.6;
const AVERAGING_OVERLAP = 0.7;
/** Soft-NMS (Bodla et al., 2017): animals in a group do overlap. */
const OVERLAP_DAMPING = 0.5;

/** A proposal's quality before any teaching. The head learns the difference. */
export const priorQuality = (proposal: Proposal): number => 0.7 * proposal.score;

/** For each proposal: its features, its shape, and how the other proposals stand to it. */
export function placingInputs(proposals: readonly Proposal[]): Float32Array[] {
  return proposals.map((proposal) => {
    let [support, repeats, rivalry, inside, around] = [0, 0, 0, 0, 0];
    for (const other of proposals) {
      const shared = other === proposal ? 0 : sharedArea(proposal, other);
      if (shared === 0) continue;
      const likeness = overlap(proposal, other);
      support += other.score * likeness ** 4;
      repeats += likeness ** 4;
      rivalry = Math.max(rivalry, other.score * likeness ** 2);
      if (likeness >= AVERAGING_OVERLAP) continue;
      inside = Math.max(inside, (other.score * shared) / areaOf(proposal));
      around += other.score * (shared / areaOf(other)) ** 2;
    }
    const { score, width, height, features } = proposal;
    const logSide = Math.log(areaOf(proposal) / 0.15 + 1e-4) / 2;
    return Float32Array.of(
      ...[3, score, Math.log((score + 0.001) / (1.001 - score)) / 4],
      ...[Math.sqrt(support), Math.log1p(repeats), rivalry, inside, Math.sqrt(around)],
      ...[logSide, logSide ** 2 / 2, Math.max(width, height) > 0.97 ? 1 : 0],
      ...features.map((value) => value * FEATURE_SCALE),
    );
  });
}

/** What the adjustment heads should answer to turn `from` into `to`. */
export function adjustmentBetween(from: Box, to: Box): number[] {
  const shifts = [(to.x - from.x) / from.width, (to.y - from.y) / from.height];
  return [...shifts, Math.log(to.width / from.width), Math.log(to.height / from.height)];
}

function adjusted({ x, y, width, height }: Box, adjustment: number[]): Box {
  const [right, down, wider, taller] = adjustment.map((value) => clamp(value, -0.5, 0.5));
  return insidePicture({
    x: x + right! * width,
    y: y + down! * height,
    width: width * Math.exp(wider!),
    height: height * Math.exp(taller!),
  });
}

/** The taught class that an appearance is most like, if it is like any. */
export function recognise(
  { features }: Appearance,
  classes: readonly TaughtClass[],
): { taught: TaughtClass; likeness: number } | undefined {
  return classes
    .map((taught) => ({ taught, likeness: dot(taught.appearance, features) }))
    .filter(({ likeness }) => likeness >= LEAST_LIKENESS)
    .sort((a, b) => b.likeness - a.likeness)[0];
}

/** Every box that may hold a taught class, however doubtful, the surest of each class first. */
export function findTaught(scene: Scene, classes: readonly TaughtClass[], detector: string): Detection[] {
  const recognised = new Map(scene.crops.map((crop) => [crop, recognise(crop, classes)]));
  if (![...recognised.values()].some(Boolean)) return [];
  const inputs = placingInputs(scene.proposals);
  const offers = scene.proposals.flatMap((proposal, index) => {
    const source = cropFor(proposal, scene.crops);
    const match = source && recognised.get(source.crop);
    if (!match) return [];
    const { label } = match.taught;
    const placing = match.taught.placing?.detector === detector ? match.taught.placing : null;
    const answer = (weights: number[]): number => dot(weights, inputs[index]!);
    const quality = clamp(priorQuality(proposal) + (placing ? answer(placing.quality) : 0), 0, 1);
    const box = adjusted(proposal, placing?.adjustment.map(answer) ?? [0, 0, 0, 0]);
    return { ...box, label, score: quality * source.trust * Math.min(1, 0.25 + match.likeness) };
  });
  return classes.flatMap(({ label }) => mergeOffers(offers.filter((offer) => offer.label === label)));
}

/**
 * A filter for the result of `findTaught`. It keeps the best box of each class that was recognised at all,
 * and other sure ones, unless they lie partly on a much surer one.
 */
export function isReported(detection: Detection, index: number, all: readonly Detection[]): boolean {
  const surer = all.slice(0, index).filter(({ label }) => label === detection.label);
  const isShadowOf = (other: Detection): boolean =>
    detection.score < SHADOW_SCORE_SHARE * other.score &&
    sharedArea(other, detection) > SHADOW_AREA_SHARE * Math.min(areaOf(other), areaOf(detection));
  return surer.length === 0 || (detection.score >= SURE_SCORE && !surer.some(isShadowOf));
}

function mergeOffers(offers: Detection[]): Detection[] {
  const merged: Detection[] = [];
  let rest = offers.filter(({ score }) => score > 0);
  while (rest.length > 0 && merged.length < MOST_PER_CLASS) {
    const best = rest.reduce((surest, next) => (next.score > surest.score ? next : surest));
    let [box, weight] = [best as Box, 0];
    for (const offer of offers.filter(
      (other) => other.score > 0 && overlap(other, best) > AVERAGING_OVERLAP,
    )) {
      weight += offer.score ** 2;
      box = blendBoxes(box, offer, offer.score ** 2 / weight);
    }
    merged.push({ ...best, ...box });
    rest = rest
      .filter((other) => other !== best && overlap(other, best) < REPEAT_OVERLAP)
      .map((other) => ({
        ...other,
        score: other.score * Math.exp(-(overlap(other, best) ** 2) / OVERLAP_DAMPING),
      }));
  }
  return merged;
}
