import type { TrackedObject } from '../fvid/footage.js';
import { EyeStream } from '../gaze/eye-stream.js';
import { DEFAULT_PICTURE_ANGLES, type EyeSample, type Point, type StreamInfo } from '../gaze/sample.js';
import { type EyeStep, type SignalQuality, STEPS_PER_S } from '../gaze/step.js';
import type { Attention } from '../interest/attention.js';
import { Belief, type View } from '../interest/belief.js';
import type { Estimate } from '../interest/estimate.js';
import { ForecastCorrection } from '../interest/forecast-correction.js';
import { isOffPicture, likeliestNext } from '../interest/looking.js';
import { emptyProfile, PROFILE_VERSION, type ViewerProfile } from '../interest/profile.js';
import type { Appeal, Traits } from '../interest/taste.js';
import { streamTimeS } from '../queue/segment.js';
import type { Settings } from '../queue/settings.js';
import type { ViewerBelief } from '../queue/viewer-belief.js';
import { lightOf } from './coming-light.js';
import { Forecasting } from './forecasting.js';
import type { EngineOutput } from './messages.js';
import type { Picture } from './screen.js';

const NO_STREAM: StreamInfo = {
  source: 'pointer',
  pupilUnit: 'none',
  gazeSpace: 'none',
  ...DEFAULT_PICTURE_ANGLES,
};

/** What is known of one pair of eyes. */
interface Person {
  kind: 'real' | 'simulated' | 'recording';
  belief: Belief;
  correction: ForecastCorrection;
  topics: Map<string, { watchedSteps: number; pupilSum: number; pupilSteps: number }>;
}

/** Joins the eyes with what they saw, and keeps the belief about whoever is watching. */
export class Viewer implements ViewerBelief {
  forecasting: Forecasting | null = null;
  /** The stream time that the evidence has reached, while a clip plays. */
  seenStreamS: number | null = null;
  private info = NO_STREAM;
  private eyes = new EyeStream(NO_STREAM);
  private person: Person;
  /** Kept while simulated or recorded eyes stand in, so that the profile is always the real person's. */
  private readonly real: Person;
  private timeS = -Infinity;
  private objects: readonly TrackedObject[] = [];

  constructor(
    private readonly settings: Settings,
    profile: ViewerProfile | null,
    private readonly emit: (output: EngineOutput) => void,
  ) {
    this.person = this.real = this.meet('real', profile ?? emptyProfile());
  }

  listenTo(info: StreamInfo): void {
    const before = this.info;
    const keys = Object.keys(NO_STREAM) as (keyof StreamInfo)[];
    if (keys.every((key) => info[key] === before[key])) return;
    const kind = info.source === 'simulated' || info.source === 'recording' ? info.source : 'real';
    if (kind !== this.person.kind) {
      this.person.belief.close();
      this.person = kind === 'real' ? this.real : this.meet(kind, emptyProfile());
    }
    const { belief, correction, topics } = this.person;
    belief.listenTo(info);
    if (info.source !== before.source || info.pupilUnit !== before.pupilUnit) {
      const { pupilUnit } = info;
      const forecasts = pupilUnit !== 'none' && this.settings.useForecast;
      this.forecasting = forecasts ? new Forecasting(pupilUnit, belief, correction) : null;
      for (const topic of topics.values()) topic.pupilSum = topic.pupilSteps = 0;
    }
    this.info = info;
    this.eyes = new EyeStream(info);
  }

  push(samples: EyeSample[]): void {
    this.eyes.push(samples);
  }

  advanceTo(timeS: number, pictureAt: (timeS: number) => Picture | null): void {
    for (const eyes of this.eyes.advanceTo(timeS)) {
      // A new stream may go over steps that the last one gave.
      if (eyes.timeS <= this.timeS) continue;
      this.timeS = eyes.timeS;
      this.see(eyes, pictureAt(eyes.timeS - 0.5 / STEPS_PER_S));
    }
  }

  appeal(traits: Traits): Appeal {
    return this.person.belief.taste.appeal(traits);
  }

  topicAppeal(topic: string): Appeal {
    return this.person.belief.taste.topicAppeal(topic);
  }

  attention(): Attention {
    return this.person.belief.attention();
  }

  interestIn(segmentIndex: number): Estimate | null {
    return this.person.belief.interestIn(segmentIndex);
  }

  rawPupil(topic: string): number | null {
    const seen = this.person.topics.get(topic);
    return seen?.pupilSteps ? seen.pupilSum / seen.pupilSteps : null;
  }

  expectLook(
    segmentIndex: number,
    objects: readonly TrackedObject[],
  ): ReturnType<ViewerBelief['expectLook']> {
    return this.person.belief.gaze.expect(segmentIndex, objects);
  }

  /** The latest gaze on the picture, unless it is stale. */
  gaze(): Point | null {
    return this.person.belief.gaze.latest?.gaze ?? null;
  }

  watchedS(topic: string): number {
    return (this.person.topics.get(topic)?.watchedSteps ?? 0) / STEPS_PER_S;
  }

  likeliestNext(): TrackedObject | null {
    const liking = (label: string): number => this.topicAppeal(label).interest.mean;
    return likeliestNext(this.objects, this.gaze(), this.person.belief.gaze.latest?.trackId ?? null, liking);
  }

  quality(): SignalQuality {
    return this.eyes.quality();
  }

  lightSlope(): Estimate | null {
    return this.person.belief.pupil?.slope() ?? null;
  }

  profile(): ViewerProfile {
    const { belief, correction } = this.real;
    return { version: PROFILE_VERSION, light: belief.saveLight(), forecastCorrection: correction.save() };
  }

  private meet(kind: Person['kind'], { light, forecastCorrection }: ViewerProfile): Person {
    const belief = new Belief(this.settings, light, this.emit);
    return {
      kind,
      belief,
      correction: new ForecastCorrection(forecastCorrection ?? undefined),
      topics: new Map(),
    };
  }

  private see(eyes: EyeStep, picture: Picture | null): void {
    const usesGaze = this.settings.useGaze && this.info.gazeSpace === 'picture';
    const gaze = usesGaze && eyes.gaze && !isOffPicture(eyes.gaze) ? eyes.gaze : null;
    let view: View | null = null;
    let shown = null;
    if (picture?.slot) {
      const { slot, frame } = picture;
      const { index: segmentIndex, clipId } = slot.segment;
      const data = slot.listing.footage.frame(frame);
      // A blink does not move the eyes, so the last gaze still says which light they get.
      const light = lightOf(data, gaze ?? this.gaze());
      view = { light, scene: { segmentIndex, clipId, traits: slot.traits, objects: data.objects } };
      shown = { segmentIndex, clipId, frame, luminance: data.luminance };
      this.countWatched(slot.traits.topic, eyes.pupil);
    } else if (picture) {
      view = { light: { mean: picture.luminance, aroundGaze: picture.luminance }, scene: null };
    }
    const { lightPupil, correctedPupil, lookedAt } = this.person.belief.step(eyes, view);
    this.forecasting?.step(eyes, view?.light ?? null, correctedPupil);
    this.seenStreamS = picture?.slot ? streamTimeS(picture.slot.segment, picture.frame) : null;
    this.objects = view?.scene?.objects ?? [];
    this.emit({ type: 'moment', eyes, shown, lightPupil, correctedPupil, lookedAt });
  }

  private countWatched(topic: string, pupil: number | null): void {
    const { topics } = this.person;
    let seen = topics.get(topic);
    if (!seen) topics.set(topic, (seen = { watchedSteps: 0, pupilSum: 0, pupilSteps: 0 }));
    seen.watchedSteps++;
    seen.pupilSum += pupil ?? 0;
    seen.pupilSteps += Number(pupil !== null);
  }
}
