import { basename, resolve } from 'node:path';
import { decode } from '@msgpack/msgpack';
import Database from 'better-sqlite3';
import type { Cut, EngineInput, EngineOutput } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import { findSession } from './catalogue.js';
import {
  SESSION_APPLICATION_ID,
  SESSION_FORMAT_VERSION,
  type SessionAbout,
  type SessionNote,
  type TimedNote,
  unpackInputs,
} from './format.js';

export interface SessionSummary extends SessionAbout {
  id: string;
  durationS: number;
  cutCount: number;
  /** The viewer saw, and answered, all that the study asks. */
  completed: boolean;
  /** Each source of gaze that was used, in order. */
  sources: string[];
  /** What a reader of its data should know. */
  flags: string[];
}

/** A session as it stood when it was opened, even if it is still being recorded. */
export class SessionReader {
  readonly id: string;
  readonly path: string;
  readonly about: SessionAbout;
  private readonly database: Database.Database;

  constructor(reference: string, home: Home) {
    const path = (this.path = resolve(findSession(reference, home)));
    this.id = basename(path, '.sqlite');
    this.database = new Database(path, { fileMustExist: true });
    try {
      // Not `readonly`, which leaves SQLite's side files behind.
      this.database.exec('PRAGMA query_only = ON; BEGIN');
      this.checkVersion();
      this.about = JSON.parse(this.column<string>('SELECT json FROM about')[0]!);
    } catch (error) {
      this.close();
      throw new Error(`Session ${this.id} cannot be read: ${(error as Error).message}`, { cause: error });
    }
  }

  *inputs(): Generator<EngineInput> {
    for (const bytes of this.batches('inputs')) yield* unpackInputs(bytes);
  }

  /** Moments, outlooks, evidence and forecasts, as they were logged. */
  *outputs(): Generator<EngineOutput> {
    for (const bytes of this.batches('outputs')) yield* decode(bytes) as EngineOutput[];
  }

  cuts(): Cut[] {
    return this.column<Uint8Array>('SELECT cut FROM cuts ORDER BY segment_index').map(
      (cut) => decode(cut) as Cut,
    );
  }

  notes(): TimedNote[] {
    return this.database
      .prepare<[], { time_s: number; json: string }>('SELECT time_s, json FROM notes ORDER BY id')
      .all()
      .map((row) => ({ ...JSON.parse(row.json), timeS: row.time_s }));
  }

  summary(): SessionSummary {
    const notes = this.notes();
    const has = (kind: SessionNote['kind']): boolean => notes.some((note) => note.kind === kind);
    const sources = [...new Set(notes.flatMap((note) => (note.kind === 'source' ? [note.source] : [])))];
    const lastChecks = new Map(
      notes.filter((note) => note.kind === 'check').map((note) => [note.step, note]),
    );
    const failedChecks = [...lastChecks.values()].filter((check) => check.outcome === 'failed');
    return {
      id: this.id,
      ...this.about,
      durationS: this.column<number>('SELECT time_s FROM batches ORDER BY id DESC LIMIT 1')[0] ?? 0,
      cutCount: this.column<number>('SELECT count(*) FROM cuts')[0]!,
      sources,
      completed: has('completed'),
      flags: [
        ...(sources.includes('pupil') && !has('calibrated') ? ['not calibrated for this viewer'] : []),
        ...failedChecks.map((check) => `${check.step} check failed`),
        ...(has('end') ? [] : ['running or cut short']),
      ],
    };
  }

  close(): void {
    this.database.close();
  }

  private checkVersion(): void {
    if (this.database.pragma('application_id', { simple: true }) !== SESSION_APPLICATION_ID) {
      throw new Error('it is not a Fovea session.');
    }
    const version = this.database.pragma('user_version', { simple: true }) as number;
    if (version > SESSION_FORMAT_VERSION) {
      throw new Error(`a newer Fovea wrote it (format ${version}). Update Fovea.`);
    }
  }

  private batches(column: 'inputs' | 'outputs'): Iterable<Uint8Array> {
    return this.database
      .prepare<[], Uint8Array>(`SELECT ${column} FROM batches ORDER BY id`)
      .pluck()
      .iterate();
  }

  private column<Value>(query: string): Value[] {
    return this.database.prepare<[], Value>(query).pluck().all();
  }
}

/** Opens a session for the length of one synchronous job. */
export function readSession<Result>(
  reference: string,
  home: Home,
  read: (session: SessionReader) => Result,
): Result {
  const session = new SessionReader(reference, home);
  try {
    return read(session);
  } finally {
    session.close();
  }
}
