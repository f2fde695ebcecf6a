import type { TrackedObject } from '../fvid/footage.js';
import { areaOf, insidePicture } from './boxes.js';
import { boxesOnEveryFrame, type Track } from './tracker.js';

/** Adds up amounts by label. */
export class Tally extends Map<string, number> {
  add(label: string, amount: number): void {
    this.set(label, (this.get(label) ?? 0) + amount);
  }

  /** The largest first. */
  ranked(): string[] {
    return [...this.keys()].sort((a, b) => this.get(b)! - this.get(a)!);
  }
}

/** Lays tracks out by frame, the main object first. A track takes the label that its sightings vote for. */
export function objectsByFrame(
  tracks: readonly Track[],
  frameCount: number,
  interest: (label: string) => number = () => 1,
): TrackedObject[][] {
  const frames = Array.from({ length: frameCount }, (): TrackedObject[] => []);
  const described = tracks.map((track, index) => {
    const votes = new Tally();
    let prominence = 0;
    for (const { detection } of track) {
      votes.add(detection.label, detection.score * Math.sqrt(interest(detection.label)));
      prominence += detection.score * Math.sqrt(areaOf(detection));
    }
    const label = votes.ranked()[0]!;
    // One order for the whole shot, so that the main object does not flicker between two of a size.
    return {
      track,
      label,
      trackId: index + 1,
      rank: (interest(label) * prominence) / Math.sqrt(track.length),
    };
  });
  for (const { track, label, trackId } of described.sort((a, b) => b.rank - a.rank)) {
    for (const { frame, box } of boxesOnEveryFrame(track)) {
      const visible = insidePicture(box);
      if (areaOf(visible) > 0) frames[frame]!.push({ ...visible, trackId, label });
    }
  }
  return frames;
}

/** Repeats a track's last box up to `lastFrame`, if it was still there when the detector last looked. */
export function holdToEnd(track: Track, lastLook: number, lastFrame: number): Track {
  const last = track.at(-1)!;
  return last.frame >= lastLook && last.frame < lastFrame ? [...track, { ...last, frame: lastFrame }] : track;
}
