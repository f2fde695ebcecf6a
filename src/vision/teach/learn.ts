import { fitRidge } from '../../math/ridge.js';
import { clamp } from '../../math/scalar.js';
import { dot, meanDirection } from '../../math/vector.js';
import { areaOf, overlap, sharedArea } from '../boxes.js';
import { adjustmentBetween, placingInputs, priorQuality, type TaughtClass } from '../taught-class.js';
import { labelsOf } from './example.js';
import type { Study } from './study.js';

const APPEARANCE_PENALTY = 1;
// These two were chosen by cross-validation within 55 training pictures of dolphins.
const QUALITY_PENALTY = 10;
const ADJUSTMENT_PENALTY = 60;
const SHOWS_IT_OVERLAP = 0.5;
const NEAR_MISS_OVERLAP = 0.4;
/** Cosines with a class's mean. Crops of one species lie near 0.8, and of different ones near 0.2. */
const ALIKE = 0.55;
const UNLIKE = 0.35;

/** A crop with the class that it shows, or null for none. */
interface Sample {
  features: Float32Array;
  label: string | null;
}

/** Fits every class's heads. The frozen models are not run again. */
export function learn(studies: readonly Study[], labels: readonly string[], detector: string): TaughtClass[] {
  const sure = studies.flatMap(sureSamples);
  const means = new Map(
    labels.map((label) => [
      label,
      meanDirection(sure.flatMap((s) => (s.label === label ? [s.features] : []))),
    ]),
  );
  const samples = [...sure, ...studies.flatMap((study) => judgedSamples(study, means))];
  const appearances = fitRidge(
    samples.map(({ features }) => features),
    samples.map((sample) => labels.map((label) => (sample.label === label ? 1 : 0))),
    APPEARANCE_PENALTY,
  );
  return labels.map((label, index) => {
    const showing = studies.filter(({ example }) => labelsOf(example).includes(label));
    return {
      label,
      pictureCount: showing.length,
      appearance: appearances[index]!,
      placing: learnPlacing(showing, label, detector),
    };
  });
}

function sureSamples({ example, boxes, scene, whole, missed }: Study): Sample[] {
  if (whole) return [{ features: whole.features, label: example.pictureLabel! }];
  const covered = scene.crops.flatMap(({ proposal, features }) => {
    const box = boxes.find((other) => overlap(other, proposal) >= SHOWS_IT_OVERLAP);
    return box ? { features, label: box.label } : [];
  });
  return [...covered, ...missed];
}

/** The other crops go by their looks, since a plain folder has no boxes and people leave animals unboxed. */
function judgedSamples({ example, boxes, scene }: Study, means: Map<string, number[]>): Sample[] {
  return scene.crops.flatMap(({ proposal, features }): Sample[] => {
    const likeness = (label: string): number => dot(means.get(label) ?? [], features);
    const { pictureLabel } = example;
    if (pictureLabel && likeness(pictureLabel) >= ALIKE) return [{ features, label: pictureLabel }];
    const touches = boxes.some(
      (box) => sharedArea(box, proposal) > 0.3 * Math.min(areaOf(box), areaOf(proposal)),
    );
    const isUnlike = labelsOf(example).every((label) => likeness(label) < UNLIKE);
    return !touches && isUnlike ? [{ features, label: null }] : [];
  });
}

function learnPlacing(studies: readonly Study[], label: string, detector: string): TaughtClass['placing'] {
  const rows = studies.flatMap(({ boxes, scene, mirrored }) => {
    const truths = boxes.filter((box) => box.label === label);
    if (truths.length === 0) return [];
    return [scene.proposals, mirrored].flatMap((proposals) =>
      placingInputs(proposals).map((inputs, index) => {
        const proposal = proposals[index]!;
        const truth = truths.reduce((a, b) => (overlap(b, proposal) > overlap(a, proposal) ? b : a));
        return { inputs, proposal, truth, fit: overlap(truth, proposal) };
      }),
    );
  });
  const near = rows.filter(({ fit }) => fit > NEAR_MISS_OVERLAP);
  if (near.length === 0) return null;
  // Quality rises from 0 to 1 around the overlap at which a box counts as right.
  const [quality] = fitRidge(
    rows.map(({ inputs }) => inputs),
    rows.map(({ proposal, fit }) => [clamp((fit - 0.3) / 0.4, 0, 1) - priorQuality(proposal)]),
    QUALITY_PENALTY,
  );
  const adjustment = fitRidge(
    near.map(({ inputs }) => inputs),
    near.map(({ proposal, truth }) => adjustmentBetween(proposal, truth)),
    ADJUSTMENT_PENALTY,
  );
  return { detector, quality: quality!, adjustment };
}
