// Names a scene's objects. DETR is good at where an object is, but calls a tiger a zebra and a dolphin
// a bird, so the classifier has the last word on animals.
import { ANIMAL_CLASS_COUNT, ROLES } from './animal-names.js';
import { bareBox, type Detection, overlap, sharedArea } from './boxes.js';
import { cropFor, type Proposal, type Scene, withoutRepeats } from './scene.js';
import { SOME_ANIMAL, type Vocabulary } from './vocabulary.js';

const SURE_PROPOSAL = 0.7;
const SURE_PERSON = 0.9;
const LEAST_VOTE = 0.35;
/** Enough when most of the classifier's votes go to animals of some kind. */
const LEAST_VOTE_AMONG_ANIMALS = 0.25;
const LEAST_ACCESSORY_SCORE = 0.3;
/** ImageNet lacks these or has only one breed, so it takes a clearer vote to overrule DETR. */
const FARM_AND_PLAINS = new Set(['horse', 'cow', 'sheep', 'giraffe']);
const VOTE_TO_OVERRULE = 0.6;
/** ImageNet knows these well. If the classifier does not agree at all, it is some other animal. */
const WELL_KNOWN = new Set(['cat', 'dog', 'bear', 'elephant', 'zebra']);
const LEAST_AGREEMENT = 0.1;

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
  ).map((proposal) => ({ proposal, name: nameOf(proposal, { ...scene, crops }, vocabulary) }));

  return named.flatMap(({ proposal, name }) => {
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
    const { label, score } = (isCompanion ? ownGuess(proposal) : name) ?? {};
    if (!label || !score) return [];
    const role = label === 'person' ? roleOf(proposal, scene, vocabulary) : null;
    return { ...bareBox(proposal), label: role ?? label, score };
  });
}

function ownGuess({ guess, guessScore }: Proposal): Name | null {
  return guessScore >= SURE_PROPOSAL ? { label: guess, score: guessScore } : null;
}

function nameOf(proposal: Proposal, { crops }: Scene, vocabulary: Vocabulary): Name | null {
  const own = ownGuess(proposal);
  const source = cropFor(proposal, crops);
  const isAnotherThing =
    source && source.crop.proposal.guess !== proposal.guess && overlap(source.crop.proposal, proposal) < 0.5;
  if (!source || isAnotherThing) return own;

  const name = bestName(source.crop.classes, vocabulary);
  const isOverruled = !own || !FARM_AND_PLAINS.has(own.label) || (name?.score ?? 0) >= VOTE_TO_OVERRULE;
  // A crop that the classifier is sure of counts even where DETR, which never saw such a thing, has doubts.
  if (name && isOverruled)
    return { ...name, score: name.score * source.trust * (0.4 + 0.6 * proposal.score) };
  if (!own || !WELL_KNOWN.has(own.label)) return own;
  const agreement = vocabulary.votes(source.crop.classes).get(own.label) ?? 0;
  return agreement >= LEAST_AGREEMENT ? own : { ...own, label: SOME_ANIMAL };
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
