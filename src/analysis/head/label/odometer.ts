// Follows one unbroken run of frames. Each frame is fitted against a keyframe, not against the frame before, so
// errors add up only from keyframe to keyframe, and slow movers have time to give themselves away.
import { sum } from 'd3-array';
import type { Box } from '../../../fvid/footage.js';
import { seededRandom } from '../../../math/random.js';
import type { Pyramid } from '../../../vision/optical-flow.js';
import type { Camera } from './camera.js';
import { consensusRotation, support, type Vote } from './consensus.js';
import { isFlatSlide } from './flat-slide.js';
import type { HeadLabel } from './head-label.js';
import { AMPLE_COVERAGE, type Found, Landmarks, LEAST_POINTS, LEAST_TRUST, STILL_PX } from './landmarks.js';
import type { CorrectedRay, Optics } from './optics.js';
import { FIRST_MIXTURE } from './point-kinds.js';
import { fitPose, type Match, type Pose } from './pose-fit.js';
import { rivalPose } from './rival-pose.js';
import {
  compose,
  DEGREE,
  FORWARD,
  inverse,
  lengthOf,
  NO_ROTATION,
  plus,
  rotate,
  type Rotation,
  rotationBy,
  scaled,
  turnBetween,
  turnOf,
  unit,
  type Vector,
  ZERO,
} from './rotation.js';

export interface Reading extends Pick<HeadLabel, 'quality' | 'parallaxDegPerS' | 'isDoubtful'> {
  /** From the camera's axes to those of the first frame. */
  rotation: Rotation;
}

const DEMANDS = {
  /** Fewer survivors than this, by trust, are more likely a logo or chance matches after a cut than the scene. */
  ample: { survivingShare: 0.2, noiseFactor: Infinity },
  /** A few points must last and keep their places, as those on water, wings and snow do not. */
  sparse: { survivingShare: 0.7, noiseFactor: 1.3 },
};
/** Lenses and tracking err more the further a point has moved. */
const NOISE = { leastPx: 0.08, perMovement: 0.006 };
const VOTE_TOLERANCE = { leastPx: 0.4, perMovement: 0.03 };
/** Any one of these makes a new keyframe. */
const KEYFRAME = { survivingShare: 0.6, firstStepShare: 0.35, quality: 0.25, turn: 12 * DEGREE, ageS: 3 };
/** Fewer points than this, standing still in the picture, cannot be what holds the fit. */
const LEAST_FOOLING_SHARE = 0.25;
const STEPS_BETWEEN_RIVALS = 4;
/** A smaller turn since the keyframe is too little to judge by, so a doubt stands until the camera has rested. */
const DOUBT = { everySteps: 12, leastTurn: 2 * DEGREE, restS: 1 };
const STEPS_TO_BE_SURE = 10;
const SLIDE_SMOOTHING_S = 0.15;
const SHORTEST_STEP_S = 0.002;

export class Odometer {
  private readonly landmarks: Landmarks;
  private readonly random = seededRandom(1);
  private pose: Pose;
  /** About the camera's own axes, in radians a second, over the last step. */
  private spin = ZERO;
  private key = { rotation: NO_ROTATION, spin: ZERO, ageS: 0, agreeing: 0, quality: 0 };
  private stepCount = 0;
  private usualStepS = 0;
  private recentQuality = 0;
  private isDoubtful = false;
  private stepsSinceDoubt = 0;

  constructor(
    private readonly camera: Camera,
    /** The last picture that was followed, and its time. */
    public pyramid: Pyramid,
    public timeS: number,
    ignored: readonly Box[],
    /** The one that lost its way before this picture. */
    earlier?: Odometer,
  ) {
    this.pose = {
      rotation: NO_ROTATION,
      heading: FORWARD,
      optics: camera.belief.mean,
      mixture: FIRST_MIXTURE,
    };
    this.landmarks = new Landmarks(camera);
    this.landmarks.renew(pyramid, ignored);
    if (earlier) this.landmarks.recallFixed(earlier.landmarks, pyramid);
  }

  /** The share of the picture that has texture to follow, or 0 if that is too little. */
  get texture(): number {
    return this.landmarks.coverage(this.landmarks.free);
  }

  /** Whether plenty of the picture has agreed of late, or a little of it for long. */
  get isSure(): boolean {
    return this.recentQuality >= AMPLE_COVERAGE || this.stepCount >= STEPS_TO_BE_SURE;
  }

  /** Null, with nothing changed, if the picture cannot be matched with the last one. */
  step(pyramid: Pyramid, timeS: number, ignored: readonly Box[]): Reading | null {
    const found = this.landmarks.find(this.pyramid, pyramid, ignored);
    if (found.length < LEAST_POINTS) return null;
    // Frames that were stamped on arrival come in bursts, and must not pass for violent turns.
    const stepS = Math.max(timeS - this.timeS, 0.6 * this.usualStepS, SHORTEST_STEP_S);
    const stepped = this.stepRotation(found, stepS);
    const spin = scaled(turnBetween(this.pose.rotation, stepped), 1 / stepS);
    // A step's spin belongs to the moment halfway between its frames.
    const lastSpin = this.stepCount > 0 ? this.spin : spin;
    const keySpin = this.key.ageS === 0 ? scaled(plus(lastSpin, spin), 0.5) : this.key.spin;
    const nowSpin = plus(spin, plus(spin, lastSpin, -1), 0.5);
    const matches = this.match(found, keySpin, nowSpin, this.pose.optics);
    const start = { ...this.pose, rotation: this.unlessFooledByStillness(stepped, found, matches) };
    const fitted = fitPose(matches, start, this.camera.belief, this.random);
    const rival =
      this.stepCount % STEPS_BETWEEN_RIVALS === 1 ? rivalPose(matches, fitted, this.random) : null;
    const pose = rival ? fitPose(matches, rival, this.camera.belief, this.random) : fitted;

    const agreeingBefore = this.landmarks.agreeing;
    const agreeing = sum(matches, ({ far, near }, index) => (far + near) * found[index]!.landmark.trust);
    const inliers = found.filter(
      ({ landmark }, index) =>
        landmark.trust > LEAST_TRUST && matches[index]!.far + matches[index]!.near > 0.5,
    );
    const quality = this.landmarks.coverage(inliers.map(({ landmark }) => landmark));
    const recentQuality = this.stepCount > 0 ? (2 * this.recentQuality + quality) / 3 : quality;
    const demands = recentQuality >= AMPLE_COVERAGE ? DEMANDS.ample : DEMANDS.sparse;
    const isScene =
      agreeing >= demands.survivingShare * agreeingBefore && pose.mixture.noiseFactor <= demands.noiseFactor;
    if (!isScene || quality === 0) return null;

    this.recentQuality = recentQuality;
    if (rival) this.rewriteHistory(found, matches, compose(pose.rotation, inverse(fitted.rotation)), stepS);
    const parallaxDegPerS = this.advance(found, matches, pose, pyramid, stepS);
    this.timeS = timeS;
    this.key = {
      ...this.key,
      spin: keySpin,
      ageS: this.key.ageS + stepS,
      agreeing: this.key.agreeing || agreeing,
      quality: this.key.quality || quality,
    };
    const turned = this.turnedSinceKey(pose.rotation);
    const unbent = (): Match[] => this.match(found, keySpin, nowSpin, { ...pose.optics, bend: 0 });
    this.weighDoubt(turned, () => isFlatSlide(matches, unbent, pose.rotation, turned));
    const isWorn =
      agreeing <
      Math.max(KEYFRAME.survivingShare * this.key.agreeing, KEYFRAME.firstStepShare * agreeingBefore);
    // Trusted points may last while the rest are swept away, and new ones must come before too few are left.
    const isThinning = quality < Math.min(KEYFRAME.quality, KEYFRAME.survivingShare * this.key.quality);
    if (isWorn || isThinning || turned > KEYFRAME.turn || this.key.ageS > KEYFRAME.ageS) {
      this.camera.learn(pose.optics, pose.evidence());
      this.landmarks.judge(found, turned > 4 * STILL_PX * this.camera.pixel);
      this.landmarks.renew(pyramid, ignored);
      this.key = { rotation: pose.rotation, spin: this.spin, ageS: 0, agreeing: 0, quality: 0 };
      this.pose = { ...this.pose, mixture: { ...pose.mixture, slide: 0 } };
    }
    return { rotation: pose.rotation, quality, parallaxDegPerS, isDoubtful: this.isDoubtful };
  }

  /** From the last frame alone, in which the rolling shutter did much the same. Near points are expected to slide on. */
  private stepRotation(found: Found[], stepS: number): Rotation {
    const { rotation, optics } = this.pose;
    const votes = found.map(({ landmark, sighting, view, weight }): Vote => {
      const before = rotate(rotation, this.camera.straighten(landmark.view, optics));
      return {
        from: this.camera.straighten(view, optics),
        to: unit(plus(before, landmark.slide, landmark.near * stepS)),
        weight: weight * (landmark.far + landmark.near / 2 + LEAST_TRUST),
        tolerance: this.tolerance(
          Math.abs(sighting.x - landmark.point.x) + Math.abs(sighting.y - landmark.point.y),
        ),
      };
    });
    return consensusRotation(votes, compose(rotation, rotationBy(scaled(this.spin, stepS))), this.random);
  }

  private match(found: Found[], keySpin: Vector, spin: Vector, optics: Optics): Match[] {
    const { camera, key } = this;
    const inWorld = ({ ray, perBend, perReadoutS }: CorrectedRay): CorrectedRay => ({
      ray: rotate(key.rotation, ray),
      perBend: rotate(key.rotation, perBend),
      perReadoutS: rotate(key.rotation, perReadoutS),
    });
    return found.map(({ landmark, sighting, view, movedPx, weight }) => {
      const noisePx2 =
        NOISE.leastPx ** 2 + (NOISE.perMovement * movedPx) ** 2 + landmark.noisePx2 + sighting.uncertaintyPx2;
      return {
        key: inWorld(camera.correct(landmark.key, keySpin, optics)),
        now: camera.correct(view, spin, optics),
        noise: camera.pixel * Math.sqrt(noisePx2),
        weight,
        far: NaN,
        near: NaN,
      };
    });
  }

  /** In a slow turn, no single step tells the scene from a dashboard. The whole way since the keyframe does. */
  private unlessFooledByStillness(rotation: Rotation, found: Found[], matches: Match[]): Rotation {
    const stillShare = found.filter(({ movedPx }) => movedPx < STILL_PX).length / found.length;
    if (stillShare < LEAST_FOOLING_SHARE || this.turnedSinceKey(rotation) > 2 * STILL_PX * this.camera.pixel)
      return rotation;
    const votes = matches.map(({ now, key, weight }, index): Vote => ({
      from: now.ray,
      to: key.ray,
      weight,
      tolerance: this.tolerance(found[index]!.movedPx),
    }));
    const rival = consensusRotation(votes, rotation, this.random);
    return support(votes, rival) > 1.2 * support(votes, rotation) ? rival : rotation;
  }

  private weighDoubt(turned: number, judge: () => boolean): void {
    if (++this.stepsSinceDoubt >= DOUBT.everySteps && turned > DOUBT.leastTurn)
      [this.isDoubtful, this.stepsSinceDoubt] = [judge(), 0];
    else if (turned <= DOUBT.leastTurn && this.key.ageS > DOUBT.restS) this.isDoubtful = false;
  }

  /** Spreads a change of mind over the time since the keyframe, so that it is not taken for a sudden turn. */
  private rewriteHistory(found: Found[], matches: Match[], change: Rotation, stepS: number): void {
    const { ageS } = this.key;
    if (ageS === 0) return;
    const earlier = rotationBy(scaled(turnOf(change), ageS / (ageS + stepS)));
    this.pose = { ...this.pose, rotation: compose(earlier, this.pose.rotation) };
    found.forEach(({ landmark }, index) => {
      landmark.world = rotate(earlier, landmark.world!);
      landmark.slide = scaled(plus(landmark.world, matches[index]!.key.ray, -1), 1 / ageS);
    });
  }

  /** Moves on to the new frame, and gives the median speed at which the scene's points slide. */
  private advance(found: Found[], matches: Match[], pose: Pose, pyramid: Pyramid, stepS: number): number {
    const blend = this.stepCount > 0 ? Math.min(1, stepS / SLIDE_SMOOTHING_S) : 1;
    const slides: number[] = [];
    this.landmarks.all = found.map(({ landmark, sighting, view, movedPx }, index) => {
      const { key, now, far, near } = matches[index]!;
      const world = rotate(pose.rotation, now.ray);
      const slide = scaled(plus(world, landmark.world ?? key.ray, -1), 1 / stepS);
      landmark.slide = plus(landmark.slide, plus(slide, landmark.slide, -1), blend);
      landmark.world = world;
      landmark.view = view;
      landmark.far = far;
      landmark.near = near;
      if (sighting.mismatch === Infinity) landmark.noisePx2 += sighting.uncertaintyPx2;
      landmark.point.moveTo(sighting, pyramid[0]!);
      if (far + (movedPx < STILL_PX ? 0 : near) > 0.5) slides.push(lengthOf(landmark.slide));
      return landmark;
    });
    this.spin = scaled(turnBetween(this.pose.rotation, pose.rotation), 1 / stepS);
    this.usualStepS += (Math.min(stepS, 0.1) - this.usualStepS) / Math.min(++this.stepCount, 30);
    [this.pose, this.pyramid] = [pose, pyramid];
    return (Float64Array.from(slides).sort()[slides.length >> 1] ?? 0) / DEGREE;
  }

  private tolerance(movedPx: number): number {
    return this.camera.pixel * (VOTE_TOLERANCE.leastPx + VOTE_TOLERANCE.perMovement * movedPx);
  }

  private turnedSinceKey(rotation: Rotation): number {
    return lengthOf(turnBetween(this.key.rotation, rotation));
  }
}
