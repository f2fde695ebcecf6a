import type { TrackedObject } from '../fvid/footage.js';
import { areaOf, insidePicture } from './boxes.js';
import { estimateCameraShift, greyPyramid, type Pyramid } from './camera-shift.js';
import type { ShotFollower } from './follower.js';
import { MotionDetector, MOVING_OBJECT } from './motion-detector.js';
import { boxesOnEveryFrame, CentroidTracker, type TrackerSettings } from './tracker.js';

const LOOKS_PER_S = 10;
const TRACKING: TrackerSettings = {
  noise: { centre: 0.15, size: 0.3, speedPerS: 1.5, speedChangePerS: 1, sizeChangePerS: 0.3 },
  gate: 16,
  longestGapS: 1.5,
  leastSightings: 4,
  leastScoreToStart: 0.3,
};

export function followMotion(fps: number): ShotFollower {
  const detector = new MotionDetector();
  const tracker = new CentroidTracker(fps, TRACKING);
  const framesPerLook = Math.max(1, Math.round(fps / LOOKS_PER_S));
  let previous: Pyramid | undefined;
  let frameCount = 0;
  return {
    async add(small) {
      const pyramid = greyPyramid(small);
      if (previous) detector.moveCamera(estimateCameraShift(previous, pyramid));
      previous = pyramid;
      if (frameCount % framesPerLook === 0) tracker.add(frameCount, detector.detect(small, frameCount / fps));
      frameCount++;
    },
    finish() {
      const frames = Array.from({ length: frameCount }, (): TrackedObject[] => []);
      const tracks = tracker.finish();
      tracks.forEach((track, index) => {
        for (const [frame, box] of boxesOnEveryFrame(track)) {
          frames[frame]!.push({ ...insidePicture(box), trackId: index + 1, label: MOVING_OBJECT });
        }
      });
      for (const objects of frames) objects.sort((a, b) => areaOf(b) - areaOf(a));
      return { frames, labels: tracks.length > 0 ? [MOVING_OBJECT] : [] };
    },
  };
}
