import { frameAt, streamTimeS } from '../queue/segment.js';
import type { Slot, Timeline } from '../queue/timeline.js';

/** A player that says nothing for this long is taken to have stopped. */
const SILENT_AFTER_S = 1;

/** A frame of a segment, or a flat grey. */
export type Picture = { slot: Slot; frame: number } | { slot: null; luminance: number };

/** What was on screen and when, from the player's reports. */
export class Screen {
  /** Oldest first. A null picture is a hold. */
  private readonly reports: { timeS: number; picture: Picture | null }[] = [];
  private latest: { timeS: number; streamS: number; moving: boolean } | null = null;

  constructor(private readonly timeline: Timeline) {}

  shown(timeS: number, segmentIndex: number, frame: number): void {
    const slot = this.timeline.find(segmentIndex);
    if (!slot) return;
    const { segment } = slot;
    const streamS = streamTimeS(segment, frame);
    const within = frameAt(segment, streamS);
    this.report(timeS, { slot, frame: within });
    this.latest = { timeS, streamS: streamTimeS(segment, within), moving: true };
  }

  flat(timeS: number, luminance: number): void {
    this.report(timeS, { slot: null, luminance });
  }

  hold(timeS: number): void {
    this.report(timeS, null);
  }

  /** The stream time of the last frame reported. */
  get reportedS(): number {
    return this.latest?.streamS ?? 0;
  }

  /** Where the picture has probably got to. Null before the first frame. */
  positionS(timeS: number): number | null {
    const { latest } = this;
    if (!latest) return null;
    const sinceS = latest.moving ? Math.min(SILENT_AFTER_S, Math.max(0, timeS - latest.timeS)) : 0;
    return latest.streamS + sinceS;
  }

  /** Ask in order of time: it forgets what came earlier. */
  pictureAt(timeS: number): Picture | null {
    const { reports } = this;
    while (reports.length > 1 && reports[1]!.timeS <= timeS) reports.shift();
    const report = reports[0];
    if (!report || report.timeS > timeS || !report.picture) return null;
    const { picture } = report;
    if (!picture.slot) return picture;
    const sinceS = timeS - report.timeS;
    if (sinceS > SILENT_AFTER_S) return null;
    const { segment } = picture.slot;
    return { slot: picture.slot, frame: frameAt(segment, streamTimeS(segment, picture.frame) + sinceS) };
  }

  private report(timeS: number, picture: Picture | null): void {
    if (this.latest) this.latest.moving = false;
    this.reports.push({ timeS, picture });
  }
}
