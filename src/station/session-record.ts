import { ENGINE_VERSION } from '../engine/engine.js';
import type { LoggedInput } from '../engine/lost-footage.js';
import type { EngineOutput } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import type { ViewerProfile } from '../interest/profile.js';
import type { SessionNote } from '../session/format.js';
import { SessionWriter } from '../session/writer.js';
import { readProfile, writeProfile } from './profiles.js';
import type { SessionPlan } from './programme.js';

/** All that a live session stores. A failure to store raises an alarm, and never stops the stream. */
export class SessionRecord {
  /** Null if the viewer did not agree, or the file could not be made. */
  id: string | null = null;
  private writer: SessionWriter | null = null;
  private profileOwner: string | null = null;

  constructor(
    private readonly home: Home,
    private readonly onAlarm: (line: string) => void,
  ) {}

  get isRecording(): boolean {
    return this.writer !== null;
  }

  open(
    { participant, groups, seed, settings, forecaster, study }: SessionPlan,
    station: string,
    derivedFrom: string[],
  ): void {
    const about = {
      participant,
      groups,
      station,
      derivedFrom,
      seed,
      engineVersion: ENGINE_VERSION,
      policy: settings.policy,
      modelHash: forecaster.hash,
    };
    this.write(() => {
      this.writer = new SessionWriter(this.home, {
        ...about,
        ...(study && { study }),
        startedAt: new Date().toISOString(),
      });
      this.id = this.writer.id;
    });
  }

  /** A profile that cannot be read is left as it is. */
  loadProfile(participant: string): ViewerProfile | null {
    try {
      const profile = readProfile(participant, this.home);
      if (this.writer) this.profileOwner = participant;
      return profile;
    } catch (error) {
      this.onAlarm(`${(error as Error).message} This session starts without a profile.`);
      return null;
    }
  }

  saveProfile(profile: () => ViewerProfile): void {
    if (!this.profileOwner) return;
    try {
      writeProfile(this.profileOwner, this.home, profile());
    } catch (error) {
      this.profileOwner = null;
      this.onAlarm(`The participant's profile could not be saved: ${(error as Error).message}`);
    }
  }

  log(input: LoggedInput, outputs: readonly EngineOutput[]): void {
    this.write(() => this.writer?.log(input, outputs));
  }

  note(note: SessionNote): void {
    this.write(() => this.writer?.note(note));
  }

  finish(): void {
    this.write(() => this.writer?.finish());
    this.writer = null;
  }

  private write(job: () => void): void {
    try {
      job();
    } catch (error) {
      this.writer?.close();
      this.writer = null;
      this.onAlarm(
        `Recording stopped (${(error as Error).message}). Free some space in ${this.home.root}, then start a new session.`,
      );
    }
  }
}
