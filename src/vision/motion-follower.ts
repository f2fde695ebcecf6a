import type { Box } from '../fvid/footage.js';
import { areaOf, sharedArea } from './boxes.js';
import { estimateCameraShift, greyPyramid, type Pyramid, STILL_CAMERA } from './camera-shift.js';
import type { ShotFollower } from './follower.js';
import { MotionDetector, MOVING_OBJECT } from './motion-detector.js';
import { holdToEnd, objectsByFrame } from './shot-objects.js';
import { boxesOnEveryFrame, CentroidTracker, type Track, type TrackerSettings } from './tracker.js';

const LOOKS_PER_S = 10;
const TRACKING: TrackerSettings = {
  noise: {
    centre: 0.1,
    width: 0.25,
    height: 0.25,
    speedPerS: 2,
    speedChangePerS: 2,
    growthPerS: 0.3,
    growthChangePerS: 0.4,
  },
  mostCost: 17,
  coastS: 0.3,
  leastMargin: 0,
  joiningEvidence: 0.5,
  mostJoiningCost: 22,
  gapCostPerS: 0,
  longestGapS: 1.5,
  leastEvidence: 3,
};

export function followMotion(fps: number): ShotFollower {
  const framesPerLook = Math.max(1, Math.round(fps / LOOKS_PER_S));
  const tracker = new CentroidTracker(fps, TRACKING);
  const detector = new MotionDetector((timeS, detections) =>
    tracker.add(Math.round(timeS * fps), detections),
  );
  let previous: Pyramid | undefined;
  let frameCount = 0;
  return {
    async add(small) {
      const frame = frameCount++;
      if (frame % framesPerLook !== 0) return;
      const pyramid = greyPyramid(small);
      detector.add(small, frame / fps, previous ? estimateCameraShift(previous, pyramid) : STILL_CAMERA);
      previous = pyramid;
    },
    finish() {
      detector.finish();
      const tracks = withoutParts(tracker.finish()).map((track) =>
        holdToEnd(track, frameCount - framesPerLook, frameCount - 1),
      );
      return { frames: objectsByFrame(tracks, frameCount), labels: tracks.length > 0 ? [MOVING_OBJECT] : [] };
    },
  };
}

/** Drops a track that spends most of its time partly inside a longer one: a leg, or a tail. */
function withoutParts(tracks: Track[]): Track[] {
  const boxesByFrame = new Map<number, Box[]>();
  const wholes = new Set<Track>();
  for (const track of tracks.toSorted((a, b) => b.length - a.length)) {
    const boxes = boxesOnEveryFrame(track);
    const inside = boxes.filter(({ frame, box }) =>
      boxesByFrame.get(frame)?.some((other) => sharedArea(other, box) > 0.35 * areaOf(box)),
    );
    if (inside.length > boxes.length / 2) continue;
    wholes.add(track);
    for (const { frame, box } of boxes) boxesByFrame.set(frame, [...(boxesByFrame.get(frame) ?? []), box]);
  }
  return tracks.filter((track) => wholes.has(track));
}
