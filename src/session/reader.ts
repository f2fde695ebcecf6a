import { basename, resolve } from 'node:path';
import { decode } from '@msgpack/msgpack';
import Database from 'better-sqlite3';
import type { Cut, EngineInput, EngineOutput } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import type { StreamInfo } from '../gaze/sample.js';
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

/** Batches that were written from `fromS` until before `toS`. What a batch holds is a little older than it. */
export interface Span {
  fromS: number;
  toS: number;
}

/** Over three months of them. */
const MOST_BATCHES = 2 ** 24;
const WHOLE: Span = { fromS: -Infinity, toS: Infinity };

/** A session as it stood when it was opened, even if it is still being recorded. */
export class SessionReader {
  readonly id: string;
  readonly path: string;
  readonly about: SessionAbout;
  private readonly database: Database.Database;
  private batchTime?: Database.Statement<[number], number>;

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

  *inputs(span = WHOLE): Generator<EngineInput> {
    for (const bytes of this.batches('inputs', span)) yield* unpackInputs(bytes);
  }

  /** The inputs less the samples, which are slow to unpack. */
  *reports(span = WHOLE): Generator<Exclude<EngineInput, { type: 'samples' }>> {
    for (const bytes of this.batches('inputs', span))
      yield* (decode(bytes) as EngineInput[]).filter((input) => input.type !== 'samples');
  }

  /** Moments, outlooks, evidence and forecasts, as they were logged. */
  *outputs(span = WHOLE): Generator<EngineOutput> {
    for (const bytes of this.batches('outputs', span)) yield* decode(bytes) as EngineOutput[];
  }

  /** Each declaration of a stream, at the tick before it. SQLite finds them without unpacking the rest. */
  streams(): { timeS: number; info: StreamInfo }[] {
    const rows = this.database
      .prepare<[], { inputs: Uint8Array; beforeS: number | null }>(
        `SELECT inputs, (SELECT time_s FROM batches WHERE id = batch.id - 1) AS beforeS FROM batches AS batch
         WHERE instr(inputs, CAST('widthDeg' AS BLOB)) ORDER BY id`,
      )
      .all();
    return rows.flatMap(({ inputs, beforeS }) => {
      let timeS = beforeS ?? 0;
      return (decode(inputs) as EngineInput[]).flatMap((input) => {
        if (input.type === 'tick') timeS = input.timeS;
        return input.type === 'stream' ? [{ timeS, info: input.info }] : [];
      });
    });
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

  private batches(column: 'inputs' | 'outputs', { fromS, toS }: Span): Iterable<Uint8Array> {
    return this.database
      .prepare<[number, number], Uint8Array>(
        `SELECT ${column} FROM batches WHERE id >= ? AND id < ? ORDER BY id`,
      )
      .pluck()
      .iterate(this.firstBatchFrom(fromS), this.firstBatchFrom(toS));
  }

  /** Ids count up with time, so a bisection does the work of an index. */
  private firstBatchFrom(timeS: number): number {
    if (!Number.isFinite(timeS)) return timeS;
    const timeOf = (this.batchTime ??= this.database
      .prepare<[number], number>('SELECT time_s FROM batches WHERE id >= ? LIMIT 1')
      .pluck());
    let [low, high] = [0, MOST_BATCHES];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((timeOf.get(middle) ?? Infinity) < timeS) low = middle + 1;
      else high = middle;
    }
    return low;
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
