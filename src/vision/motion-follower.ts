import type { Box } from '../fvid/footage.js';
import { areaOf, sharedArea } from './boxes.js';
import { estimateCameraShift, greyPyramid, type Pyramid } from './camera-shift.js';
import type { ShotFollower } from './follower.js';
import { MotionDetector, MOVING_OBJECT } from './motion-detector.js';
import { holdToEnd, objectsByFrame } from './shot-objects.js';
import { boxesOnEveryFrame, CentroidTracker, type Track, type TrackerSettings } from './tracker.js';

const LOOKS_PER_S = 10;
/** The detector needs this long to see that something moves. */
const WARM_UP_S = 0.7;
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
  longestGapS: 1.5,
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
      const tracks = withoutParts(tracker.finish()).map((track) =>
        holdToEnd(holdFromStart(track), frameCount - framesPerLook, frameCount - 1),
      );
      return { frames: objectsByFrame(tracks, frameCount), labels: tracks.length > 0 ? [MOVING_OBJECT] : [] };
    },
  };
}

/** Drops a track that spends most of its time mostly inside a longer one: a leg, or a tail. */
function withoutParts(tracks: Track[]): Track[] {
  const boxesByFrame = new Map<number, Box[]>();
  const wholes = new Set<Track>();
  for (const track of tracks.toSorted((a, b) => b.length - a.length)) {
    const boxes = [...boxesOnEveryFrame(track)];
    const inside = boxes.filter(([frame, box]) =>
      boxesByFrame.get(frame)?.some((other) => sharedArea(other, box) > 0.6 * areaOf(box)),
    );
    if (inside.length > boxes.length / 2) continue;
    wholes.add(track);
    for (const [frame, box] of boxes) boxesByFrame.set(frame, [...(boxesByFrame.get(frame) ?? []), box]);
  }
  return tracks.filter((track) => wholes.has(track));
}
