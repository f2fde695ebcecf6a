import { randomUUID } from 'node:crypto';
import { Engine, ENGINE_VERSION } from '../engine/engine.js';
import type { Command, EngineInput, EngineOutput } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import type { Clip, FootageLookup } from '../fvid/footage.js';
import type { EyeSample, StreamInfo } from '../gaze/sample.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import type { Forecaster } from '../lstm/forecaster.js';
import type { Policy } from '../queue/policy.js';
import type { Settings } from '../queue/settings.js';
import type { SessionNote } from '../session/format.js';
import { SessionWriter } from '../session/writer.js';
import { Playhead } from './playhead.js';
import { readProfile, writeProfile } from './profiles.js';
import type { Consent } from './state.js';

const PROFILE_EVERY_S = 30;

export interface LiveSessionOptions {
  home: Home;
  consent: Consent;
  seed: number;
  settings: Settings;
  policy?: Policy;
  forecaster: Forecaster;
  footage: FootageLookup;
  clockS(): number;
  onOutput(output: EngineOutput): void;
  /** Something failed, and the stream goes on without it. */
  onAlarm(line: string): void;
  /** The engine failed, and can take no more input. */
  onFailure(error: Error): void;
}

/** One viewer's run of the engine in real time, logged if they agreed. */
export class LiveSession {
  readonly key = randomUUID();
  readonly playhead: Playhead;
  /** Those that the operator has banned. */
  readonly bannedIds = new Set<string>();
  /** Those that the player could not play. */
  readonly brokenIds = new Set<string>();
  private readonly originS: number;
  private readonly engine: Engine;
  private writer: SessionWriter | null = null;
  private waitingSamples: EyeSample[] = [];
  private stream: StreamInfo | null = null;
  /** Whose profile is kept up to date. */
  private profileOwner: string | null = null;
  private profileSavedS = 0;
  private ended = false;

  constructor(private readonly options: LiveSessionOptions) {
    this.originS = options.clockS();
    this.engine = new Engine(options);
    this.playhead = new Playhead(options.footage);
  }

  get recordingId(): string | null {
    return this.writer?.id ?? null;
  }

  get participant(): string | null {
    return this.options.consent.participant;
  }

  start(stream: StreamInfo, clips: Clip[]): void {
    const { home, consent, seed, settings, forecaster } = this.options;
    const { participant, record } = consent;
    let profile = null;
    try {
      // Only a tracker sees the participant's own eyes.
      if (participant && stream.source === 'pupil') {
        profile = readProfile(participant, home);
        if (record) this.profileOwner = participant;
      }
    } catch (error) {
      this.options.onAlarm(`${(error as Error).message} This session starts without a profile.`);
    }
    const about = {
      participant,
      seed,
      engineVersion: ENGINE_VERSION,
      policy: settings.policy,
      modelHash: forecaster.hash,
    };
    if (record)
      this.record(
        () => (this.writer = new SessionWriter(home, { ...about, startedAt: new Date().toISOString() })),
      );

    this.feed({ type: 'start', seed, settings, profile });
    this.setStream(stream);
    this.feed({ type: 'library', added: clips, removedIds: [] });
    this.tick();
  }

  /** Session time, from a time on the station's clock. */
  timeS(clockS = this.options.clockS()): number {
    return clockS - this.originS;
  }

  command(command: Command): void {
    if (command.name === 'ban') this.bannedIds.add(command.clipId);
    if (command.name === 'unban') this.bannedIds.delete(command.clipId);
    this.feed({ type: 'command', command });
  }

  setStream(info: StreamInfo): void {
    if (info.source !== this.stream?.source) this.note({ kind: 'source', source: info.source });
    this.stream = info;
    this.feed({ type: 'stream', info });
  }

  /** In session time. They wait for the next input, so that the log holds few large batches. */
  addSamples(samples: readonly EyeSample[]): void {
    // Whatever was measured before the viewer agreed is not ours to keep.
    for (const sample of samples) if (sample.timeS >= 0) this.waitingSamples.push(sample);
  }

  tick(): void {
    const timeS = this.timeS();
    this.feed({ type: 'tick', timeS });
    if (timeS - this.profileSavedS >= PROFILE_EVERY_S) this.saveProfile();
  }

  feed(input: EngineInput): void {
    const samples = this.waitingSamples;
    this.waitingSamples = [];
    if (samples.length > 0) this.step({ type: 'samples', samples });
    this.step(input);
  }

  note(note: SessionNote): void {
    this.record(() => this.writer?.note(note));
  }

  end(): void {
    this.ended = true;
    this.saveProfile();
    this.record(() => this.writer?.finish());
    this.writer = null;
  }

  private step(input: EngineInput): void {
    if (this.ended) return;
    let outputs: EngineOutput[];
    try {
      outputs = this.engine.step(input);
    } catch (error) {
      return this.options.onFailure(error as Error);
    }
    this.record(() => this.writer?.log(input, outputs));
    for (const output of outputs) {
      if (output.type === 'cut') this.playhead.add(output);
      if (output.type === 'forecast-request') this.requestForecast(output.request);
      this.options.onOutput(output);
    }
  }

  private requestForecast(request: ForecastRequest): void {
    this.options.forecaster.forecast(request).then(
      (forecast) => this.feed({ type: 'forecast', forecast }),
      (error: Error) =>
        this.options.onAlarm(`The forecast failed, and the stream goes on without it: ${error.message}`),
    );
  }

  /** A full disk stops the recording, not the stream. */
  private record(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.writer?.close();
      this.writer = null;
      this.options.onAlarm(
        `Recording stopped (${(error as Error).message}). Free some space in ${this.options.home.root}, then start a new session.`,
      );
    }
  }

  private saveProfile(): void {
    this.profileSavedS = this.timeS();
    if (!this.profileOwner) return;
    try {
      writeProfile(this.profileOwner, this.options.home, this.engine.profile());
    } catch (error) {
      this.options.onAlarm(`The participant's profile could not be saved: ${(error as Error).message}`);
    }
  }
}
