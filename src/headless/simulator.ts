import { mean } from 'simple-statistics';
import type { Home } from '../files/home.js';
import type { Clip, Footage, FootageLookup, FrameData } from '../fvid/footage.js';
import { BRIGHTNESS_SEQUENCE } from '../interest/brightness-sequence.js';
import { openFvid } from '../library/fvid-file.js';
import { fvidPath } from '../library/store.js';
import type { Forecaster } from '../lstm/forecaster.js';
import { DEFAULT_SETTINGS, type Settings } from '../queue/settings.js';
import { ModelViewer, type Physiology } from '../simulation/model-viewer.js';
import { type Offer, scoreOracle } from '../simulation/oracle.js';
import { type Score, Scorecard } from '../simulation/scorecard.js';
import { LOOKS_PER_S, type Viewer } from '../simulation/viewer.js';
import { loadViewer } from '../simulation/viewers.js';
import { type Signals, Watcher } from '../simulation/watcher.js';
import { loadPolicy } from './load-policy.js';
import { CutMeter, type Showing } from './cut-meter.js';
import { type HeadlessSession, runHeadless } from './screen.js';

/** Stands where a policy does, for built-in viewers. */
export const ORACLE = 'oracle';

/** What sessions share. Plain data, like a `Trial`, so that both can go to another process. */
export interface Stage {
  home: Home;
  clips: Clip[];
  /** The forecaster; the shipped one if left out. */
  model?: string;
}

/** One session to run. */
export interface Trial {
  seed: number;
  /** As given to `--viewer` and `--policy`. */
  viewer: string;
  policy: string;
  /** Of clips; the brightness sequence comes on top. */
  durationS: number;
  signals?: Signals;
  /** Default: whenever there is a pupil to measure. */
  brightnessSequence?: boolean;
  settings?: Partial<Settings>;
  physiology?: Physiology;
}

export interface TrialResult extends Score {
  seed: number;
  showings: Showing[];
  cpuS: number;
}

/** Footage of up to this many frames in all is kept unpacked, which is about 50 MB. */
const MOST_KEPT_FRAMES = 40_000;
const MOTION_SAMPLES = 12;
const BRIGHTNESS_SEQUENCE_S = BRIGHTNESS_SEQUENCE.reduce((sum, { durationS }) => sum + durationS, 0);

/** Runs trials one after another, and keeps what they share open. */
export class Simulator {
  readonly topics: string[];
  readonly footage: FootageLookup;
  private forecaster: Promise<Forecaster> | null = null;
  private offers: Offer[] | null = null;

  constructor(private readonly stage: Stage) {
    this.topics = [...new Set(stage.clips.map(({ topic }) => topic))].sort();
    this.footage = keptFootage(stage.home);
  }

  async run(trial: Trial, onStep?: HeadlessSession['onStep']): Promise<TrialResult> {
    const startCpu = process.cpuUsage();
    const outcome = await (trial.policy === ORACLE ? this.plan(trial) : this.play(trial, onStep));
    const { user, system } = process.cpuUsage(startCpu);
    return { seed: trial.seed, ...outcome, cpuS: (user + system) / 1e6 };
  }

  openForecaster(): Promise<Forecaster> {
    const { model, home } = this.stage;
    return (this.forecaster ??= import('../lstm/forecaster.js').then((lstm) =>
      lstm.openForecaster(model, home),
    ));
  }

  async close(): Promise<void> {
    await this.forecaster?.then(
      (forecaster) => forecaster.close(),
      () => {},
    );
  }

  private async play(
    trial: Trial,
    onStep?: HeadlessSession['onStep'],
  ): Promise<Score & { showings: Showing[] }> {
    const { seed, brightnessSequence = trial.signals !== 'gaze' } = trial;
    const loaded = await loadPolicy(trial.policy, this.stage.home);
    const settings = { ...DEFAULT_SETTINGS, ...trial.settings, ...loaded.settings };
    const eyes = new Watcher(await this.viewerOf(trial), trial.signals);
    const scorecard = new Scorecard(LOOKS_PER_S);
    eyes.onLook = (view, enjoyment) => scorecard.add(view, enjoyment);
    const meter = new CutMeter(this.footage);
    await runHeadless({
      seed,
      settings,
      policy: loaded.policy,
      clips: this.stage.clips,
      footage: this.footage,
      eyes,
      forecaster: settings.useForecast ? await this.openForecaster() : null,
      durationS: trial.durationS + (brightnessSequence ? BRIGHTNESS_SEQUENCE_S : 0),
      brightnessSequence,
      onStep(input, outputs) {
        meter.observe(input, outputs);
        onStep?.(input, outputs);
      },
    });
    return { ...scorecard.score(), showings: meter.showings };
  }

  private async plan(trial: Trial): Promise<Score & { showings: Showing[] }> {
    const viewer = await this.viewerOf(trial);
    if (!(viewer instanceof ModelViewer)) throw new Error('The oracle can plan only for a built-in viewer.');
    this.offers ??= this.stage.clips.map(({ topic, hash, shotIndex }) => {
      const { header, frame } = this.footage(hash);
      const { fromFrame, toFrame } = header.shots[shotIndex]!;
      const places = Array.from({ length: MOTION_SAMPLES }, (_, index) => (index + 0.5) / MOTION_SAMPLES);
      return {
        topic,
        action: mean(
          places.map((place) => frame(Math.floor(fromFrame + place * (toFrame - fromFrame))).motion),
        ),
      };
    });
    return { ...scoreOracle(viewer.character, this.offers, trial.durationS), showings: [] };
  }

  async viewerOf({
    viewer,
    physiology,
    seed,
  }: Pick<Trial, 'viewer' | 'physiology' | 'seed'>): Promise<Viewer> {
    return (await loadViewer(viewer, physiology))({ seed, topics: this.topics });
  }
}

function keptFootage(home: Home): FootageLookup {
  const opened = new Map<string, Footage>();
  let keptFrames = 0;
  return (hash) => {
    let footage = opened.get(hash);
    if (footage) return footage;
    const file = (footage = openFvid(fvidPath(home.footage, hash)));
    if (keptFrames + file.header.frameCount <= MOST_KEPT_FRAMES) {
      keptFrames += file.header.frameCount;
      const frames = new Array<FrameData>(file.header.frameCount);
      footage = { header: file.header, frame: (index) => (frames[index] ??= file.frame(index)) };
    }
    opened.set(hash, footage);
    return footage;
  };
}
