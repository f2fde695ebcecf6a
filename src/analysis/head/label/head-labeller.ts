import type { Box } from '../../../fvid/footage.js';
import { greyPlane, halve, type Pyramid, pyramidOf } from '../../../vision/optical-flow.js';
import type { Plane, RgbPicture, Size } from '../../../vision/picture.js';
import { Attitude } from './attitude.js';
import { Camera } from './camera.js';
import { type HeadLabel, type Missing, unknownLabel } from './head-label.js';
import type { Lens } from './lens.js';
import { Odometer, type Reading } from './odometer.js';
import type { OpticsBelief } from './optics.js';
import { NO_ROTATION } from './rotation.js';
import { isBlurred } from './whole-picture.js';

/** One byte a pixel, row by row from the top left, with no padding. */
export interface GreyPicture extends Size {
  grey: Uint8Array;
}

/** Larger pictures cost time, and add little. */
export const WORKING_AREA_PX = 640 * 360;
const SMALLEST_LEVEL_PX = 16;
/** For this long after the last good frame, a picture that matches it carries its angles on. */
const LONGEST_BRIDGE_S = 2;
/** Blur is given this long to pass before the angles start again from within it. */
const BLUR_PATIENCE_S = 0.3;

/** Labels the frames of one video as they come. No label depends on a later frame. */
export class HeadLabeller {
  private camera: Camera | null = null;
  private current: { odometer: Odometer; attitude: Attitude } | null = null;
  /** The last frame, if it matched nothing before it but could start a new stretch. */
  private candidate: Odometer | null = null;
  private stretch = 0;
  private isLost = false;
  private size: Size | null = null;
  private pyramids: Pyramid[] = [];

  /** `learnt` is another labeller's `optics`, for the same camera. */
  constructor(
    private readonly lens: Lens,
    private readonly learnt?: OpticsBelief,
  ) {}

  /** The lens's bend and the shutter's readout time, as learnt so far. */
  get optics(): OpticsBelief | undefined {
    return this.camera?.belief;
  }

  /** Takes every frame in order, all of one size. Points inside the `ignored` boxes, such as people, have no say. */
  push(timeS: number, picture: RgbPicture | GreyPicture, ignored: readonly Box[] = []): HeadLabel {
    const pyramid = this.pyramidOf(picture);
    const isFirst = this.camera === null;
    const camera = (this.camera ??= new Camera(
      this.lens,
      { width: pyramid[0]!.width, height: pyramid[0]!.height },
      this.learnt,
    ));
    const last = this.current?.odometer;
    const lostForS = last ? timeS - last.timeS : Infinity;

    const isBridgeable = lostForS <= LONGEST_BRIDGE_S || !this.isLost;
    const continued = isBridgeable && last?.step(pyramid, timeS, ignored);
    if (continued) return this.label(timeS, continued, lostForS);

    const restarted = this.candidate?.step(pyramid, timeS, ignored);
    if (restarted) {
      if (last) this.stretch++;
      this.current = { odometer: this.candidate!, attitude: new Attitude(restarted.rotation) };
      return this.label(timeS, restarted, 0);
    }

    const fresh = new Odometer(camera, pyramid, timeS, ignored, last);
    if (isFirst && fresh.texture > 0) {
      this.current = { odometer: fresh, attitude: new Attitude(NO_ROTATION) };
      const atRest = { rotation: NO_ROTATION, quality: fresh.texture, parallaxDegPerS: 0, isDoubtful: false };
      return this.label(timeS, atRest, 0);
    }
    const missing = this.whyLost(fresh);
    const isWaiting = missing === 'blur' && lostForS < BLUR_PATIENCE_S;
    this.candidate = fresh.texture > 0 && !isWaiting ? fresh : null;
    this.isLost = true;
    return unknownLabel(timeS, this.stretch, missing);
  }

  private label(timeS: number, { rotation, ...measures }: Reading, elapsedS: number): HeadLabel {
    this.candidate = null;
    this.isLost = false;
    const angles = this.current!.attitude.follow(rotation, elapsedS);
    return { timeS, ...angles, ...measures, stretch: this.stretch, missing: null };
  }

  private whyLost(fresh: Odometer): Missing {
    const last = this.current?.odometer;
    if (last?.isSure && isBlurred(fresh.pyramid, last.pyramid)) return 'blur';
    // Corners that match nothing, frame after frame, are noise, snow or water.
    return last?.isSure && fresh.texture > 0 && !this.candidate ? 'cut' : 'texture';
  }

  /** Pyramids that no odometer holds any more are written over, which saves a megabyte of garbage a frame. */
  private pyramidOf(picture: RgbPicture | GreyPicture): Pyramid {
    const held = [this.current?.odometer.pyramid, this.candidate?.pyramid];
    const spare = this.pyramids.find((pyramid) => !held.includes(pyramid));
    const size = (this.size ??= { width: picture.width, height: picture.height });
    if (picture.width !== size.width || picture.height !== size.height) {
      throw new RangeError(
        `Every picture must be ${size.width}×${size.height}, as the first was, and this is ${picture.width}×${picture.height}.`,
      );
    }
    let plane = 'rgb' in picture ? greyPlane(picture) : planeOf(picture, spare?.[0]);
    while (plane.width * plane.height > 2 * WORKING_AREA_PX) plane = halve(plane);
    const levelCount = Math.max(
      2,
      1 + Math.floor(Math.log2(Math.min(plane.width, plane.height) / SMALLEST_LEVEL_PX)),
    );
    const pyramid = pyramidOf(plane, levelCount, spare);
    this.pyramids = [...this.pyramids.filter((other) => other !== spare), pyramid];
    return pyramid;
  }
}

function planeOf({ width, height, grey }: GreyPicture, spare?: Plane): Plane {
  const values = spare?.values.length === width * height ? spare.values : new Float32Array(width * height);
  values.set(grey);
  return { width, height, values };
}
