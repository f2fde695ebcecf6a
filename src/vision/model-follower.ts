import { areaOf, type Detection } from './boxes.js';
import { carryBetween } from './carry.js';
import type { Detector, Findings } from './detector.js';
import type { Enlarge, ShotFollower, ShotObjects } from './follower.js';
import { followMotion } from './motion-follower.js';
import { greyPyramid, type Pyramid } from './optical-flow.js';
import { type RgbPicture, sizeWithArea } from './picture.js';
import { holdToEnd, objectsByFrame, Tally } from './shot-objects.js';
import { CentroidTracker, type Sighting, type TrackerSettings } from './tracker.js';

const STEPS_PER_S = 10;
/** Late enough to pass a fade-in, and to spend nothing on a shot too short to be a clip. */
const FIRST_LOOK_S = 0.4;
const SECOND_LOOK_AFTER_S = 1;
const LOOK_INTERVAL_S = 1.5;
const DETAIL_AREA_PX = 896 * 504;
/** A whole picture that looks like a tiger counts as much as a tiger this large. */
const SUBJECT_AREA = 0.2;
const LOOKS_TO_DOUBT = 3;
const TRACKING: TrackerSettings = {
  noise: {
    centre: 0.05,
    width: 0.15,
    height: 0.15,
    speedPerS: 1,
    speedChangePerS: 1,
    growthPerS: 0.3,
    growthChangePerS: 0.4,
  },
  mostCost: 22,
  coastS: 0.3,
  leastMargin: 0,
  joiningEvidence: 0.5,
  mostJoiningCost: 30,
  gapCostPerS: 0,
  longestGapS: 3.5,
  leastEvidence: 3,
};

/** Follows what the detector names. Where it names nothing in a whole shot, what moves is followed instead. */
export class ModelFollower implements ShotFollower {
  private readonly tracker: CentroidTracker;
  private readonly framesPerStep: number;
  private readonly evidence = new Tally();
  private readonly looksWith = new Tally();
  private lookCount = 0;
  private motion: ShotFollower | null;
  /** The small pictures since the last look, which is the first of them. */
  private steps: { frame: number; pyramid: Pyramid }[] = [];
  private lastSeen: Detection[] | null = null;
  private nextLookS = FIRST_LOOK_S;
  private frameCount = 0;

  constructor(
    private readonly detector: Pick<Detector, 'detect' | 'vocabulary'>,
    private readonly fps: number,
  ) {
    this.tracker = new CentroidTracker(fps, TRACKING);
    this.framesPerStep = Math.max(1, Math.round(fps / STEPS_PER_S));
    this.motion = followMotion(fps);
  }

  async add(small: RgbPicture, enlarge: Enlarge): Promise<void> {
    const frame = this.frameCount++;
    await this.motion?.add(small, enlarge);
    if (frame % this.framesPerStep !== 0) return;
    this.steps.push({ frame, pyramid: greyPyramid(small) });
    if (frame / this.fps < this.nextLookS - 1e-6) return;

    this.nextLookS += this.lastSeen ? LOOK_INTERVAL_S : SECOND_LOOK_AFTER_S;
    const findings = await this.detector.detect(await enlarge(sizeWithArea(small, DETAIL_AREA_PX, 2)));
    this.weigh(findings);
    this.trackSteps(findings.objects);
    if (findings.objects.some(({ score }) => score >= 0.5)) this.motion = null;
  }

  finish(): ShotObjects {
    const lastStep = this.steps.at(-1)?.frame ?? 0;
    this.trackSteps(null);
    const [main, ...others] = this.evidence.ranked();
    // A name that came up in only one of several looks is a slip.
    const isConfirmed = ({ detection: { label } }: Sighting): boolean =>
      label === main || this.looksWith.get(label)! > 1 || this.lookCount < LOOKS_TO_DOUBT;
    const tracks = this.tracker
      .finish()
      .filter((track) => track.some(isConfirmed))
      .map((track) => holdToEnd(track, lastStep, this.frameCount - 1));
    if (main === undefined || tracks.length === 0) {
      const moving = this.motion?.finish() ?? { frames: objectsByFrame([], this.frameCount), labels: [] };
      return { ...moving, labels: [...(main === undefined ? [] : [main]), ...moving.labels] };
    }
    // The main label wins a close vote within a track too, so that boxes and topic agree.
    const interest = (label: string): number =>
      this.detector.vocabulary.interest(label) * (label === main ? 4 : 1);
    const frames = objectsByFrame(tracks, this.frameCount, interest);
    const tracked = new Set<string>();
    for (const objects of frames) for (const { label } of objects) tracked.add(label);
    return { frames, labels: [main, ...others.filter((label) => tracked.has(label))] };
  }

  /** Each look votes once for each label, so that a crowd does not outvote what it has come to see. */
  private weigh({ objects, subject }: Findings): void {
    const votes = new Map<string, number>(
      subject ? [[subject.label, subject.score * Math.sqrt(SUBJECT_AREA)]] : [],
    );
    for (const object of objects) {
      votes.set(
        object.label,
        Math.max(votes.get(object.label) ?? 0, object.score * Math.sqrt(areaOf(object))),
      );
    }
    for (const [label, vote] of votes) {
      this.evidence.add(label, vote * this.detector.vocabulary.interest(label));
      this.looksWith.add(label, 1);
    }
    this.lookCount++;
  }

  private trackSteps(seen: Detection[] | null): void {
    const pyramids = this.steps.map(({ pyramid }) => pyramid);
    carryBetween(this.lastSeen, seen, pyramids).forEach((objects, step) => {
      if (step > 0 || !this.lastSeen) this.tracker.add(this.steps[step]!.frame, objects);
    });
    this.steps = this.steps.slice(-1);
    this.lastSeen = seen;
  }
}
