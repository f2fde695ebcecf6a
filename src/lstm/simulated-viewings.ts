// Simulated responses to light, laid over real recordings. They let data without light teach a model
// what light does. Each copy is another imagined person in front of another imagined film.
import { lagRate, STEPS_PER_S } from '../gaze/step.js';
import type { Random } from '../math/random.js';
import type { AudienceTrace } from './audience.js';
import { follow } from './series.js';
import type { Viewing } from './viewing.js';

const COPIES = 8;
const USUAL_LOG_LIGHT = Math.log(0.12);

/** Copies of one viewer's viewings, each with the mean response of an imagined audience, or null. */
export function simulateViewings(
  own: readonly Viewing[],
  random: Random,
): Map<Viewing, AudienceTrace | null>[] {
  return Array.from({ length: COPIES }, () => {
    const person = imaginePerson(random);
    return new Map(
      own.flatMap((viewing) => inParts(viewing, random)).map((viewing) => simulate(viewing, person, random)),
    );
  });
}

/** Separate viewings of separate films, since a person's pupil on one film is a loose guide to the next. */
function inParts(viewing: Viewing, random: Random): Viewing[] {
  const partSteps = Math.round(STEPS_PER_S * (40 + 80 * random.uniform()));
  return Array.from({ length: Math.ceil(viewing.pupil.length / partSteps) }, (_, part) => {
    const from = part * partSteps;
    const fixations = [...viewing.fixations].filter(([index]) => index >= from && index < from + partSteps);
    return {
      ...viewing,
      firstStep: viewing.firstStep + from,
      pupil: viewing.pupil.subarray(from, from + partSteps),
      fixations: new Map(fixations.map(([index, fixation]) => [index - from, fixation])),
    };
  });
}

interface Person {
  /** The change in log pupil for an e-fold rise in light. */
  lightSlope: number;
  /** Light that does not come from the picture, as a share of its white. */
  roomLight: number;
  latencySteps: number;
  closingS: number;
  openingS: number;
  /** The share of the response that fades as the retina adapts. */
  escape: number;
  /** How much of the real recording's slow wander is kept. */
  wander: number;
  /** The size of the light changes that the picture does not tell of, as the gaze moves over it. */
  glances: number;
  glanceS: number;
  /** Of the tracker, as a share of the pupil. */
  noise: number;
}

function imaginePerson(random: Random): Person {
  const logBetween = (low: number, high: number): number => low * (high / low) ** random.uniform();
  return {
    lightSlope: -logBetween(0.04, 0.16),
    roomLight: logBetween(0.004, 0.05),
    latencySteps: random.uniform() < 0.5 ? 2 : 3,
    closingS: logBetween(0.2, 0.6),
    openingS: logBetween(0.6, 2.5),
    escape: 0.5 * random.uniform(),
    wander: logBetween(0.2, 1),
    glances: logBetween(0.2, 2),
    noise: logBetween(0.003, 0.025),
    glanceS: logBetween(0.2, 1.5),
  };
}

function simulate(real: Viewing, person: Person, random: Random): [Viewing, AudienceTrace | null] {
  const { length } = real.pupil;
  const light = imagineFilm(length, random);
  const glances = steps(length, person.glanceS, () => person.glances * random.normal(), random);
  const seen = Float64Array.from(light, (value) => Math.log(value + person.roomLight));
  const sharedGlances = steps(length, 3, () => 0.4 * random.normal(), random);
  const shared = reflex(
    seen.map((value, index) => value + sharedGlances[index]!),
    person,
  );
  const response = reflex(
    seen.map((value, index) => value + sharedGlances[index]! + glances[index]!),
    person,
  );

  const slow = slowLevel(real.pupil);
  const pupil = real.pupil.map(
    (value, index) =>
      value *
      (slow[0]! / slow[index]!) ** (1 - person.wander) *
      Math.exp(response[index]! + person.noise * random.normal()),
  );
  const noise = new Float64Array(length).map(() => 0.04 * random.normal());
  follow(noise, lagRate(1), lagRate(1), noise);
  const likeness = 0.5 + random.uniform();
  const audience = Float32Array.from(shared, (value, index) => likeness * value + noise[index]!);
  return [{ ...real, pupil, light: Float32Array.from(light), clips: [] }, audience];
}

/** The change in log pupil from its size at a usual brightness. */
function reflex(logLight: Float64Array, person: Person): Float64Array {
  const [fast, adapted] = [new Float64Array(logLight.length), new Float64Array(logLight.length)];
  follow(logLight, lagRate(person.closingS), lagRate(person.openingS), fast);
  follow(fast, lagRate(4), lagRate(4), adapted);

  return fast.map((_, index) => {
    const at = Math.max(0, index - person.latencySteps);
    return (
      person.lightSlope * (fast[at]! - USUAL_LOG_LIGHT - person.escape * (adapted[at]! - USUAL_LOG_LIGHT))
    );
  });
}

/** Linear luminance: shots of varied length and brightness, each drifting a little. */
function imagineFilm(length: number, random: Random): Float64Array {
  const usual = USUAL_LOG_LIGHT + 0.8 * random.normal();
  const contrast = 0.15 + 1.1 * random.uniform();
  const shots = steps(length, 3 + 12 * random.uniform(), () => contrast * random.normal(), random);
  const drift = new Float64Array(length).map(() => 1.5 * contrast * random.normal());
  drift[0] = 0;
  follow(drift, lagRate(2), lagRate(2), drift);
  return shots.map((shot, index) => Math.min(1, Math.exp(usual + shot + drift[index]!)));
}

/** A level that jumps to a new draw at random moments. */
function steps(length: number, meanS: number, draw: () => number, random: Random): Float64Array {
  let level = draw();
  return new Float64Array(length).map(() => (level = random.uniform() < lagRate(meanS) ? draw() : level));
}

/** The pupil's level over the last second or two. It looks only backwards. */
function slowLevel(pupil: Float32Array): Float64Array {
  let level = pupil.find((value) => !Number.isNaN(value)) ?? 1;
  const rate = lagRate(1);
  return Float64Array.from(pupil, (value) => (level += Number.isNaN(value) ? 0 : rate * (value - level)));
}
