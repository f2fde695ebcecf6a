// Finds what moves against the background, by comparing a frame with a few before and after it, each
// aligned for the camera's movement. A pixel that differs from most of them shows an object now; one
// that differs from few only shows where an object was, or will be.
import { findBlobs, mergeNearBlobs } from './blobs.js';
import { areaOf, type Detection } from './boxes.js';
import { type CameraShift, chainShifts, reverseShift, STILL_CAMERA, undoShift } from './camera-shift.js';
import type { RgbPicture, Size } from './picture.js';

export const MOVING_OBJECT = 'moving object';

const REFERENCE_GAP_S = 0.6;
/** References lie within this of a frame, on either side: long enough for a slow animal to clear its own body. */
const REACH_S = 2.1;
const LEAST_REFERENCE_DISTANCE_S = 0.3;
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

interface Held {
  timeS: number;
  picture: RgbPicture;
  /** From then to the newest picture. */
  shiftSince: CameraShift;
  /** For a reference: the range of each channel around each pixel, which forgives a pixel of misalignment. */
  range: { lowest: Uint8Array; highest: Uint8Array } | null;
}

/** Holds about four seconds of small pictures, and reports each one's objects two seconds late. */
export class MotionDetector {
  private held: Held[] = [];
  private readonly waiting: Held[] = [];
  private referenceS = -Infinity;

  constructor(private readonly report: (timeS: number, detections: Detection[]) => void) {}

  /** `shift` is the camera's since the picture before. */
  add(picture: RgbPicture, timeS: number, shift: CameraShift): void {
    this.held = this.held.filter((held) => held.timeS >= (this.waiting[0]?.timeS ?? timeS) - REACH_S);
    for (const held of this.held) held.shiftSince = chainShifts(held.shiftSince, shift);
    const isReference = timeS - this.referenceS >= REFERENCE_GAP_S - 1e-6;
    if (isReference) this.referenceS = timeS;
    const copy = { width: picture.width, height: picture.height, rgb: Uint8Array.from(picture.rgb) };
    const held = {
      timeS,
      picture: copy,
      shiftSince: STILL_CAMERA,
      range: isReference ? localRange(copy) : null,
    };
    this.held.push(held);
    this.waiting.push(held);
    this.reportUpTo(timeS - REACH_S);
  }

  finish(): void {
    this.reportUpTo(Infinity);
  }

  private reportUpTo(timeS: number): void {
    while (this.waiting[0] && this.waiting[0].timeS <= timeS) {
      const now = this.waiting.shift()!;
      const references = this.held.filter((held) => {
        const distanceS = Math.abs(held.timeS - now.timeS);
        return held.range && distanceS >= LEAST_REFERENCE_DISTANCE_S && distanceS <= REACH_S;
      });
      this.report(now.timeS, toDetections(changedPixels(now, references), now.picture));
    }
  }
}

function changedPixels({ picture, shiftSince }: Held, references: Held[]): Uint8Array {
  const { width, height, rgb } = picture;
  // It takes a clear majority of the references that saw a place, and two at least if there are several.
  const votes = new Int8Array(width * height).fill(references.length > 2 ? -4 : 0);
  for (const reference of references) {
    const { lowest, highest } = reference.range!;
    const { scale, offsetX, offsetY } = undoShift(
      chainShifts(reference.shiftSince, reverseShift(shiftSince)),
      picture,
    );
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
        votes[pixel]! += difference > LEAST_DIFFERENCE ? 4 : -5;
      }
    }
  }
  return new Uint8Array(votes.map((vote) => (vote > 0 ? 1 : 0)));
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
