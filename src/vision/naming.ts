// Names a scene's objects. DETR is good at where an object is, but calls a tiger a zebra and a dolphin
// a bird, so the classifier has the last word on animals.
import { ANIMAL_CLASS_COUNT, ROLES } from './animal-names.js';
import { areaOf, bareBox, type Detection, overlap, sharedArea } from './boxes.js';
import { type Crop, cropFor, type Proposal, type Scene, withoutRepeats } from './scene.js';
import { SOME_ANIMAL, type Vocabulary } from './vocabulary.js';

const SURE_PROPOSAL = 0.7;
const SURE_THING = 0.85;
const SURE_PERSON = 0.9;
const LEAST_VOTE = 0.35;
/** Enough when most of the classifier's votes go to animals of some kind. */
const LEAST_VOTE_AMONG_ANIMALS = 0.25;
const LEAST_ACCESSORY_SCORE = 0.3;
/** ImageNet lacks these or has only one breed. */
const FARM_AND_PLAINS = new Set(['horse', 'cow', 'sheep', 'giraffe']);
/** For those, for what DETR is sure is a bird or no animal, and for a speck. */
const VOTE_TO_OVERRULE = 0.55;
/** ImageNet knows these well. If the classifier does not agree at all, it is some other animal. */
const WELL_KNOWN = new Set(['cat', 'dog', 'bear', 'elephant', 'zebra']);
const LEAST_AGREEMENT = 0.1;
const SPECK_AREA = 0.005;
const SMALL_THING_AREA = 0.02;
const SCENE_AREA = 0.9;

export interface Name {
  label: string;
  score: number;
}

/** The classifier's choice among the names in use, if it is sure enough. */
export function bestName(classes: Float32Array, vocabulary: Vocabulary): Name | null {
  const [label, score] = [...vocabulary.votes(classes)].reduce((best, next) =>
    next[1] > best[1] ? next : best,
  );
  const animalVote = classes.subarray(0, ANIMAL_CLASS_COUNT).reduce((total, vote) => total + vote, 0);
  return score >= (animalVote > 0.5 ? LEAST_VOTE_AMONG_ANIMALS : LEAST_VOTE) ? { label, score } : null;
}

export function nameObjects(scene: Scene, vocabulary: Vocabulary): Detection[] {
  const crops = vocabulary.needsNamer ? scene.crops : [];
  const isCropped = (proposal: Proposal): boolean => crops.some((crop) => crop.proposal === proposal);
  const named = withoutRepeats(
    scene.proposals.filter((proposal) => proposal.score >= SURE_PROPOSAL || isCropped(proposal)),
  ).map((proposal) => ({ proposal, name: nameOf(proposal, crops, vocabulary) }));

  const objects = named.flatMap(({ proposal, name }) => {
    // The crop of a rider, or of someone walking a dog, shows the animal too.
    const isCompanion =
      proposal.guess === 'person' &&
      proposal.guessScore >= SURE_PERSON &&
      named.some(
        (other) =>
          other.proposal.guess !== 'person' &&
          other.name?.label === name?.label &&
          sharedArea(other.proposal, proposal) > 0,
      );
    const chosen = isCompanion ? ownGuess(proposal) : name;
    if (!chosen) return [];
    const role = chosen.label === 'person' ? roleOf(proposal, scene, vocabulary) : undefined;
    return { ...bareBox(proposal), label: role ?? chosen.label, score: chosen.score };
  });
  return vocabulary.needsNamer ? withoutClutter(objects, vocabulary) : objects;
}

function ownGuess({ guess, guessScore }: Proposal): Name | null {
  return guessScore >= SURE_PROPOSAL ? { label: guess, score: guessScore } : null;
}

function nameOf(proposal: Proposal, crops: readonly Crop[], vocabulary: Vocabulary): Name | null {
  const own = ownGuess(proposal);
  const source = cropFor(proposal, crops);
  if (!source) return own;
  const { crop, trust } = source;
  // A herd shares a name. A crowd does not take that of the dog in one person's crop.
  const isInHerd = crop.proposal.guess === proposal.guess && vocabulary.isAnimal(proposal.guess);
  if (!isInHerd && overlap(crop.proposal, proposal) < 0.5) return own;

  const name = bestName(crop.classes, vocabulary);
  if (own && own.label === name?.label) return own;
  const isContested =
    own &&
    (FARM_AND_PLAINS.has(own.label) ||
      !vocabulary.isAnimal(own.label) ||
      (own.label === 'bird' && !vocabulary.isBird(name?.label)));
  const isSpeck = areaOf(crop.proposal) < SPECK_AREA;
  // A crop that the classifier is sure of counts even where DETR, which never saw such a thing, has doubts.
  if (name && name.score >= (isContested || isSpeck ? VOTE_TO_OVERRULE : 0)) {
    return { ...name, score: name.score * trust * (0.4 + 0.6 * proposal.score) };
  }
  if (!own || !WELL_KNOWN.has(own.label)) return own;
  const agreement = vocabulary.votes(crop.classes).get(own.label) ?? 0;
  return agreement >= LEAST_AGREEMENT ? own : { ...own, label: SOME_ANIMAL };
}

/** Leaves out an animal's parts, a box around the whole scene, doubtful things, and small ones such as ties. */
function withoutClutter(objects: Detection[], vocabulary: Vocabulary): Detection[] {
  const isSubject = ({ label }: Detection): boolean =>
    vocabulary.isAnimal(label) || vocabulary.wanted.has(label);
  const hasSmallerSubject = objects.some(
    (other) => isSubject(other) && other.score >= 0.5 && areaOf(other) < SCENE_AREA / 4,
  );
  const kept: Detection[] = [];
  for (const object of objects.toSorted((a, b) => b.score - a.score)) {
    const isClutter = isSubject(object)
      ? (areaOf(object) > SCENE_AREA && hasSmallerSubject) ||
        kept.some((other) => other.label === object.label && isNested(other, object))
      : object.score < SURE_THING ||
        areaOf(object) < (object.label === 'person' ? SPECK_AREA : SMALL_THING_AREA);
    if (!isClutter) kept.push(object);
  }
  return kept;
}

function isNested(a: Detection, b: Detection): boolean {
  return sharedArea(a, b) > 0.9 * Math.min(areaOf(a), areaOf(b));
}

function roleOf(person: Proposal, { proposals }: Scene, vocabulary: Vocabulary): string | undefined {
  const reach = { ...person, width: person.width * 1.5, height: person.height * 1.3 };
  return Object.keys(ROLES).find(
    (role) =>
      vocabulary.wanted.has(role) &&
      proposals.some(
        (other) =>
          other.guess === ROLES[role] &&
          other.guessScore >= LEAST_ACCESSORY_SCORE &&
          sharedArea(other, reach) > 0,
      ),
  );
}
