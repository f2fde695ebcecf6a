import { Engine } from '../engine/engine.js';
import type { Cut, EngineInput, EngineOutput } from '../engine/messages.js';
import type { Clip, FootageLookup } from '../fvid/footage.js';
import type { EyeSample, StreamInfo } from '../gaze/sample.js';
import { STEPS_PER_S } from '../gaze/step.js';
import { BRIGHTNESS_SEQUENCE } from '../interest/brightness-sequence.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import type { Forecast } from '../interest/forecast.js';
import type { ViewerProfile } from '../interest/profile.js';
import type { Policy } from '../queue/policy.js';
import { INSTANT_S, SegmentList } from '../queue/segment-list.js';
import { frameAt, streamTimeS } from '../queue/segment.js';
import type { Settings } from '../queue/settings.js';
import type { Sight } from '../simulation/watcher.js';

/** A `Watcher` is one. A recording is another, and ignores the sight. */
export interface EyeSource {
  info: StreamInfo;
  /** The samples from `fromS` up to, but not at, `toS`. Calls come in order and leave no gaps. */
  watch(fromS: number, toS: number, sight: Sight): EyeSample[] | Promise<EyeSample[]>;
  /** Ends the session early, once true. */
  readonly ended?: boolean;
}

export interface HeadlessSession {
  seed: number;
  settings: Settings;
  policy?: Policy;
  profile?: ViewerProfile | null;
  clips: Clip[];
  footage: FootageLookup;
  eyes: EyeSource;
  /** Without one, requests for a forecast go unanswered. */
  forecaster?: { forecast(request: ForecastRequest): Promise<Forecast> } | null;
  /** Session seconds, the brightness sequence included. */
  durationS: number;
  /** Show the flat greys before the first clip. */
  brightnessSequence?: boolean;
  /** Sees every input, with the outputs that it gave. */
  onStep?: (input: EngineInput, outputs: EngineOutput[]) => void;
}

/** Runs a whole session as fast as it can, with a perfect player in place of a screen. */
export async function runHeadless(session: HeadlessSession): Promise<void> {
  const { seed, settings, profile = null, clips, eyes, forecaster } = session;
  const engine = new Engine({ footage: session.footage, policy: session.policy });
  const requests: ForecastRequest[] = [];
  const feed = (input: EngineInput): void => {
    const outputs = engine.step(input);
    session.onStep?.(input, outputs);
    for (const output of outputs) {
      if (output.type === 'cut') screen.add(output);
      else if (output.type === 'forecast-request' && forecaster) requests.push(output.request);
    }
  };
  const screen = new HeadlessScreen(session, feed);

  feed({ type: 'start', seed, settings, profile });
  feed({ type: 'stream', info: eyes.info });
  feed({ type: 'library', added: clips, removedIds: [] });
  feed({ type: 'tick', timeS: 0 });
  const ticks = Math.round(session.durationS * STEPS_PER_S);
  for (let tick = 1; tick <= ticks && !eyes.ended; tick++) {
    const timeS = tick / STEPS_PER_S;
    const samples: EyeSample[] = [];
    for (const { fromS, toS, sight } of screen.show((tick - 1) / STEPS_PER_S, timeS)) {
      const seen = eyes.watch(fromS, toS, sight);
      // Awaiting each frame would be much of a simulation's cost.
      samples.push(...(Array.isArray(seen) ? seen : await seen));
    }
    if (samples.length > 0) feed({ type: 'samples', samples });
    feed({ type: 'tick', timeS });
    while (requests.length > 0)
      feed({ type: 'forecast', forecast: await forecaster!.forecast(requests.shift()!) });
  }
}

interface Glimpse {
  fromS: number;
  toS: number;
  sight: Sight;
}

/** Follows the engine's cuts, and reports as the player does. */
class HeadlessScreen {
  private readonly timeline = new SegmentList();
  private readonly clips = new Map<string, Clip>();
  private confirmedIndex = -1;
  private readonly greys: { luminance: number; untilS: number }[];
  /** The session time at which the stream starts. */
  private readonly startS: number;

  constructor(
    private readonly session: HeadlessSession,
    private readonly report: (input: EngineInput) => void,
  ) {
    let untilS = 0;
    this.greys = (session.brightnessSequence ? BRIGHTNESS_SEQUENCE : []).map(({ luminance, durationS }) => ({
      luminance,
      untilS: (untilS += durationS),
    }));
    this.startS = untilS;
  }

  add({ segment, choice }: Cut): void {
    this.timeline.add(segment);
    this.clips.set(segment.clipId, choice.clip);
  }

  /** Each frame that is on screen in this time. */
  show(fromS: number, toS: number): Glimpse[] {
    const grey = this.greys.find(({ untilS }) => fromS < untilS - INSTANT_S);
    if (grey) {
      this.report({ type: 'flat', timeS: fromS, luminance: grey.luminance });
      return [{ fromS, toS, sight: grey }];
    }
    const glimpses: Glimpse[] = [];
    for (let timeS = fromS; timeS < toS - INSTANT_S; timeS = glimpses.at(-1)!.toS) {
      const streamS = timeS - this.startS;
      const segment = this.timeline.at(streamS);
      if (!segment) throw new Error('There is no clip that can be played.');
      const frame = frameAt(segment, streamS);
      if (timeS === fromS || segment.index !== this.confirmedIndex) {
        this.confirmedIndex = segment.index;
        this.report({ type: 'shown', timeS, segmentIndex: segment.index, frame });
      }
      const frameEndS = Math.min(streamTimeS(segment, frame + 1), this.timeline.endS(segment));
      if (frameEndS <= streamS + INSTANT_S)
        throw new Error(`The stream ran out after ${streamS.toFixed(1)} s.`);
      glimpses.push({
        fromS: timeS,
        toS: this.startS + frameEndS < toS - INSTANT_S ? this.startS + frameEndS : toS,
        sight: {
          clip: this.clips.get(segment.clipId)!,
          frame: this.session.footage(segment.hash).frame(frame),
        },
      });
    }
    return glimpses;
  }
}
