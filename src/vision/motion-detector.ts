// Finds what moves against the background, by comparing a frame with a few earlier ones, each
// aligned for the camera's movement. A pixel that differs from most of them shows an object now;
// one that differs from a single one only shows where an object was.
import { clamp } from '../math/scalar.js';
import { findBlobs, mergeNearBlobs } from './blobs.js';
import { areaOf, type Detection } from './boxes.js';
import { type CameraShift, chainShifts, STILL_CAMERA, undoShift } from './camera-shift.js';
import type { RgbPicture, Size } from './picture.js';

export const MOVING_OBJECT = 'moving object';

const REFERENCE_COUNT = 5;
/** References come quickly at first. Later they span three seconds, in which a slow animal clears its own body. */
const FIRST_REFERENCE_GAP_S = 0.2;
const LAST_REFERENCE_GAP_S = 0.6;
/** Summed over red, green and blue. */
const LEAST_DIFFERENCE = 24;
const JOINING_REACH_PX = 2;
const LEAST_PART_PX = 6;
const LEAST_AREA_SHARE = 0.002;
/** A blob this much smaller than the largest is a ripple or a leaf. */
const LEAST_SHARE_OF_LARGEST = 0.15;
const MOST_OBJECTS = 6;
/** A change that spans more than this is one of light, or of a camera that travels through the scene. */
const LARGEST_AREA_SHARE = 0.7;

/** The range of each channel around each pixel, which forgives a pixel of misalignment. */
interface Reference {
  lowest: Uint8Array;
  highest: Uint8Array;
  timeS: number;
  shiftSince: CameraShift;
}

export class MotionDetector {
  private references: Reference[] = [];

  /** Call for every frame. */
  moveCamera(shift: CameraShift): void {
    for (const reference of this.references) reference.shiftSince = chainShifts(reference.shiftSince, shift);
  }

  detect(picture: RgbPicture, timeS: number): Detection[] {
    const detections = this.references.length > 0 ? toDetections(this.changedPixels(picture), picture) : [];
    const gapS = clamp(timeS / REFERENCE_COUNT, FIRST_REFERENCE_GAP_S, LAST_REFERENCE_GAP_S);
    if (timeS - (this.references.at(-1)?.timeS ?? -Infinity) >= gapS - 1e-6) {
      const reference = { ...localRange(picture), timeS, shiftSince: STILL_CAMERA };
      this.references = [...this.references, reference].slice(-REFERENCE_COUNT);
    }
    return detections;
  }

  private changedPixels({ width, height, rgb }: RgbPicture): Uint8Array {
    const votes = new Int8Array(width * height);
    for (const { lowest, highest, shiftSince } of this.references) {
      const { scale, offsetX, offsetY } = undoShift(shiftSince, { width, height });
      for (let row = 0; row < height; row++) {
        const y = Math.round(row * scale + offsetY);
        if (y < 0 || y >= height) continue;
        for (let column = 0, pixel = row * width; column < width; column++, pixel++) {
          const x = Math.floor(column * scale + offsetX + 0.5);
          if (x < 0 || x >= width) continue;
          let difference = 0;
          for (let now = pixel * 3, then = (y * width + x) * 3; now < pixel * 3 + 3; now++, then++) {
            difference += Math.max(0, lowest[then]! - rgb[now]!, rgb[now]! - highest[then]!);
          }
          votes[pixel]! += difference > LEAST_DIFFERENCE ? 1 : -1;
        }
      }
    }
    return new Uint8Array(votes.map((vote) => (vote > 0 ? 1 : 0)));
  }
}

function localRange({ width, height, rgb }: RgbPicture): { lowest: Uint8Array; highest: Uint8Array } {
  const lowest = Uint8Array.from(rgb);
  const highest = Uint8Array.from(rgb);
  const stride = width * 3;
  for (let at = 0; at < stride * height; at++) {
    const left = rgb[at - 3] ?? rgb[at]!;
    const right = rgb[at + 3] ?? rgb[at]!;
    const above = rgb[at - stride] ?? rgb[at]!;
    const below = rgb[at + stride] ?? rgb[at]!;
    lowest[at] = Math.min(rgb[at]!, left, right, above, below);
    highest[at] = Math.max(rgb[at]!, left, right, above, below);
  }
  return { lowest, highest };
}

function toDetections(mask: Uint8Array, size: Size): Detection[] {
  const parts = findBlobs(mask, size, JOINING_REACH_PX).filter(({ cellCount }) => cellCount >= LEAST_PART_PX);
  const blobs = mergeNearBlobs(parts, size).sort((a, b) => b.cellCount - a.cellCount);
  const largest = blobs[0]?.cellCount ?? 0;
  const least = Math.max(LEAST_AREA_SHARE * mask.length, LEAST_SHARE_OF_LARGEST * largest);
  return blobs
    .filter(({ box, cellCount }) => cellCount >= least && areaOf(box) <= LARGEST_AREA_SHARE)
    .slice(0, MOST_OBJECTS)
    .map(({ box, cellCount }) => ({ ...box, label: MOVING_OBJECT, score: Math.sqrt(cellCount / largest) }));
}
