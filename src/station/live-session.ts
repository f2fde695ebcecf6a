import { randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { Engine } from '../engine/engine.js';
import { type FootageLoss, tolerantFootage } from '../engine/lost-footage.js';
import type { Command, EngineInput, EngineOutput, Outlook } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import type { Clip, FootageLookup } from '../fvid/footage.js';
import { EYE_LAG_S } from '../gaze/eye-stream.js';
import type { EyeSample, StreamInfo } from '../gaze/sample.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { fvidPath } from '../library/store.js';
import { Playhead } from './playhead.js';
import type { SessionPlan } from './programme.js';
import { Script } from './script.js';
import { SessionRecord } from './session-record.js';
import type { LiveSource } from './sources/source.js';
import type { RecentGaze, ScreenReport, SessionEnd } from './state.js';

const PROFILE_EVERY_S = 30;
/** A little over the window that an activity is told from. */
const RECENT_GAZE_S = 12;
/** A frame is reported just before it is displayed. */
const REPORT_LEAD_S = 0.1;

export interface LiveSessionOptions {
  home: Home;
  stationName: string;
  footage: FootageLookup;
  clockS(): number;
  onOutput(output: EngineOutput): void;
  /** Something failed, and the stream goes on without it. */
  onAlarm(line: string): void;
  /** The engine failed, and can take no more input. */
  onFailure(error: Error): void;
}

/** One viewer's run of the engine in real time. */
export class LiveSession {
  readonly key = randomUUID();
  readonly record: SessionRecord;
  readonly playhead: Playhead;
  readonly script: Script | null;
  readonly bannedIds = new Set<string>();
  /** What could not be read or played, by id. The library drops a clip whose file has gone, so they are kept whole. */
  readonly brokenClips = new Map<string, Clip>();
  topics: string[] = [];
  outlook: Outlook | null = null;
  paused = false;
  private readonly originS: number;
  private readonly engine: Engine;
  private readonly offeredClips = new Map<string, Clip>();
  /** Met by the step that is running. */
  private readonly losses: FootageLoss[] = [];
  private waitingSamples: EyeSample[] = [];
  private stream: StreamInfo | null = null;
  private streamSinceS = 0;
  /** In the batches that the engine was given. */
  private readonly recentSamples: EyeSample[][] = [];
  private profileSavedS = 0;
  private overAtS = Infinity;
  private ended = false;

  constructor(
    readonly plan: SessionPlan,
    private readonly options: LiveSessionOptions,
  ) {
    this.originS = options.clockS();
    const footage = tolerantFootage(options.footage, (loss) => this.losses.push(loss));
    this.engine = new Engine({ footage, policy: plan.policy });
    this.record = new SessionRecord(options.home, options.onAlarm);
    // Its own, since a loss between two steps would be in no log.
    this.playhead = new Playhead(tolerantFootage(options.footage));
    const clipIds = plan.clips?.map(({ id }) => id) ?? [];
    this.script =
      plan.script &&
      new Script(plan.script, clipIds, this.playhead.segments, this.brokenClips, (note) =>
        this.record.note(note),
      );
  }

  start(isRecorded: boolean, { info: stream, derivedFrom = [] }: LiveSource, clips: Clip[]): void {
    const { participant, seed, settings } = this.plan;
    if (isRecorded) this.record.open(this.plan, this.options.stationName, derivedFrom);
    // Only a tracker sees the participant's own eyes.
    const profile = participant && stream.source === 'pupil' ? this.record.loadProfile(participant) : null;
    this.topics = [...new Set(clips.map(({ topic }) => topic))].sort();
    this.feed({ type: 'start', seed, settings, profile });
    this.setStream(stream);
    this.changeLibrary(clips, []);
    this.tick();
  }

  /** Session time, from a time on the station's clock. */
  timeS(clockS = this.options.clockS()): number {
    return clockS - this.originS;
  }

  /** Its script has run out, and the engine, which runs behind the clock, has judged the last frames. */
  get isOver(): boolean {
    return this.timeS() >= this.overAtS;
  }

  get recordingId(): string | null {
    return this.record.isRecording ? this.record.id : null;
  }

  /** Up to where the engine has got, since later samples may still be on their way. */
  recentGaze(): RecentGaze | null {
    const samples = this.recentSamples.flat().filter(({ kind }) => kind === 'gaze');
    return (
      this.stream && { info: this.stream, sinceS: this.streamSinceS, nowS: this.timeS() - EYE_LAG_S, samples }
    );
  }

  /** Takes the player's word for what is on screen, and says what that is if it is a frame. */
  follow(report: ScreenReport): ReturnType<Playhead['shown']> {
    const timeS = Math.min(this.timeS(report.clockS), this.timeS() + REPORT_LEAD_S);
    if (report.type === 'shown') {
      const { segmentIndex, frame } = report;
      const seen = this.playhead.shown(segmentIndex, frame, timeS);
      if (seen) this.feed({ type: 'shown', timeS, segmentIndex, frame });
      return seen;
    }
    if (report.type === 'flat') {
      this.playhead.hold('set-up', report.luminance);
      this.feed({ type: 'flat', timeS, luminance: report.luminance });
    } else {
      this.playhead.hold(report.reason);
      this.feed({ type: 'hold', timeS });
    }
    return null;
  }

  outcome(): Omit<SessionEnd, 'checks' | 'alarms'> {
    const { participant, study } = this.plan;
    return {
      participant,
      recordingId: this.record.id,
      inStudy: study !== null,
      completed: this.script?.isCompleted ?? false,
    };
  }

  command(command: Command): void {
    if (command.name === 'ban') this.bannedIds.add(command.clipId);
    else if (command.name !== 'skip') this.bannedIds.delete(command.clipId);
    this.feed({ type: 'command', command });
  }

  /** The engine never hears of a clip whose .fvid cannot be opened, so a replay needs no such file. */
  changeLibrary(offered: Clip[], removedIds: string[]): void {
    for (const id of removedIds) this.offeredClips.delete(id);
    for (const clip of offered) {
      if (this.canOpen(clip)) this.offeredClips.set(clip.id, clip);
      else this.markBroken(clip);
    }
    const added = offered.filter(({ id }) => this.offeredClips.has(id));
    this.feed({ type: 'library', added, removedIds });
  }

  dropSegment(segmentIndex: number): void {
    const clip = this.playhead.clipOf(segmentIndex);
    if (!clip) return;
    this.markBroken(clip);
    this.feed({ type: 'unplayable', segmentIndex });
  }

  setStream(info: StreamInfo): void {
    if (info.source !== this.stream?.source) this.record.note({ kind: 'source', source: info.source });
    this.streamSinceS = this.stream ? this.timeS() : 0;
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
    while ((this.recentSamples[0]?.at(-1)!.timeS ?? Infinity) < timeS - RECENT_GAZE_S)
      this.recentSamples.shift();
    if (this.script?.isOver) this.overAtS = Math.min(this.overAtS, timeS + EYE_LAG_S);
    if (timeS - this.profileSavedS < PROFILE_EVERY_S) return;
    this.profileSavedS = timeS;
    this.record.saveProfile(() => this.engine.profile());
  }

  end(): void {
    this.ended = true;
    this.record.saveProfile(() => this.engine.profile());
    this.record.finish();
  }

  private feed(input: EngineInput): void {
    const samples = this.waitingSamples;
    this.waitingSamples = [];
    if (samples.length > 0) {
      this.recentSamples.push(samples);
      this.step({ type: 'samples', samples });
    }
    this.step(input);
  }

  private step(input: EngineInput): void {
    if (this.ended) return;
    let outputs: EngineOutput[];
    try {
      outputs = this.engine.step(input);
    } catch (error) {
      this.ended = true;
      return this.options.onFailure(error as Error);
    }
    const losses = this.losses.splice(0);
    this.record.log(losses.length > 0 ? { ...input, losses } : input, outputs);
    for (const output of outputs) {
      if (output.type === 'cut') this.playhead.add(output);
      else if (output.type === 'outlook') this.outlook = output;
      else if (output.type === 'forecast-request') this.requestForecast(output.request);
      this.options.onOutput(output);
    }
    for (const { hash } of losses) this.dropFootage(hash);
  }

  private canOpen({ id, hash }: Clip): boolean {
    try {
      // The library remembers footage whose file has since gone.
      statSync(fvidPath(this.options.home.footage, hash));
      this.options.footage(hash);
      return !this.brokenClips.has(id);
    } catch {
      return false;
    }
  }

  private dropFootage(hash: string): void {
    const clips = [...this.offeredClips.values()].filter((clip) => clip.hash === hash);
    for (const clip of clips) this.markBroken(clip);
    this.feed({ type: 'library', added: [], removedIds: clips.map(({ id }) => id) });
    // What is on screen gets a smooth cut, and what is still to come never appears.
    const { segments, streamS } = this.playhead;
    const coming = segments.all().find((segment) => segment.hash === hash && segment.streamStartS >= streamS);
    if (coming) this.dropSegment(coming.index);
  }

  private markBroken(clip: Clip): void {
    this.offeredClips.delete(clip.id);
    this.brokenClips.set(clip.id, clip);
    this.script?.clipBroke();
  }

  private requestForecast(request: ForecastRequest): void {
    this.plan.forecaster.forecast(request).then(
      (forecast) => this.feed({ type: 'forecast', forecast }),
      (error: Error) =>
        this.options.onAlarm(`The forecast failed, and the stream goes on without it: ${error.message}`),
    );
  }
}
