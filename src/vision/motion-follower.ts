import { estimateCameraShift, greyPyramid, type Pyramid } from './camera-shift.js';
import type { ShotFollower } from './follower.js';
import { MotionDetector, MOVING_OBJECT } from './motion-detector.js';
import { holdToEnd, objectsByFrame } from './shot-objects.js';
import { CentroidTracker, type Track, type TrackerSettings } from './tracker.js';

const LOOKS_PER_S = 10;
/** The detector needs this long to see that something moves. */
const WARM_UP_S = 0.7;
const TRACKING: TrackerSettings = {
  noise: { centre: 0.15, width: 0.3, height: 0.3, speedPerS: 1.5, speedChangePerS: 1, sizeChangePerS: 0.3 },
  mostCost: 14,
  coastS: 0.5,
  mostJoiningCost: 20,
  longestGapS: 2,
  leastEvidence: 3,
};

export function followMotion(fps: number): ShotFollower {
  const detector = new MotionDetector();
  const tracker = new CentroidTracker(fps, TRACKING);
  const framesPerLook = Math.max(1, Math.round(fps / LOOKS_PER_S));
  let previous: Pyramid | undefined;
  let frameCount = 0;
  const holdFromStart = (track: Track): Track =>
    track[0]!.frame > 0 && track[0]!.frame <= WARM_UP_S * fps
      ? [{ ...track[0]!, frame: 0 }, ...track]
      : track;
  return {
    async add(small) {
      const frame = frameCount++;
      if (frame % framesPerLook !== 0) return;
      const pyramid = greyPyramid(small);
      if (previous) detector.moveCamera(estimateCameraShift(previous, pyramid));
      previous = pyramid;
      tracker.add(frame, detector.detect(small, frame / fps));
    },
    finish() {
      const tracks = tracker
        .finish()
        .map((track) => holdToEnd(holdFromStart(track), frameCount - framesPerLook, frameCount - 1));
      return { frames: objectsByFrame(tracks, frameCount), labels: tracks.length > 0 ? [MOVING_OBJECT] : [] };
    },
  };
}
