import { randomInt } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Home } from '../files/home.js';
import type { ClipFeed } from '../station/clip-feed.js';
import type { Programme, SessionPlan } from '../station/programme.js';
import { chooseSource, type SourceOptions, trackerAnswers } from '../station/sources/choose.js';
import { readStationFile, updateStationFile } from '../station/station-file.js';
import { MAIN_STATION, type StationSpec } from '../station/station-spec.js';
import { Station, type StationParts } from '../station/station.js';
import { StudyRun } from '../study/run.js';
import type { Access } from './access.js';

const MOST_STATIONS = 64;
const LOOK_FOR_TRACKER_MS = 2000;

export interface HubOptions extends SourceOptions, Pick<StationParts, 'participant' | 'recordCapture'> {
  /** By default each session draws its own. */
  seed?: number;
  onWarning?(line: string): void;
}

/** The stations of one server, and what they share. */
export class Hub extends EventEmitter<{ station: [Station] }> {
  readonly home: Home;
  readonly stations = new Map<string, Station>();
  private readonly freeViewing: Programme;
  private readonly studies = new Map<string, Promise<StudyRun>>();
  private readonly stopping = new AbortController();

  constructor(
    readonly feed: ClipFeed,
    private readonly access: Access,
    private readonly usual: Pick<SessionPlan, 'settings' | 'policy' | 'forecaster'>,
    private readonly options: HubOptions,
  ) {
    super();
    this.home = options.home;
    feed.setMaxListeners(4 * MOST_STATIONS);
    this.freeViewing = {
      study: null,
      plan: ({ participant }) => ({
        ...usual,
        participant,
        groups: [],
        seed: options.seed ?? randomInt(2 ** 31),
        clips: null,
        study: null,
        script: null,
      }),
    };
  }

  async addStation({ name, ...own }: StationSpec): Promise<void> {
    const isFirst = this.stations.size === 0;
    const options = {
      ...this.options,
      ...own,
      home: this.homeOf(name),
      participant: isFirst ? this.options.participant : undefined,
    };
    const { study } = readStationFile(options.home);
    const source = await chooseSource(options, this.feed.isDemo);
    if (this.stations.has(name)) throw new Error(`There is already a station called ${name}.`);
    if (this.stations.size >= MOST_STATIONS)
      throw new Error(`One server runs at most ${MOST_STATIONS} stations.`);
    const station = new Station({ ...options, name, feed: this.feed, programme: this.freeViewing }, source);
    this.stations.set(name, station);
    this.emit('station', station);

    const warn = (error: Error): void =>
      void (this.stopping.signal.aborted || this.options.onWarning?.(error.message));
    if (source !== 'tracker' && !options.source && !options.viewer)
      this.awaitTracker(station, options).catch(warn);
    // A study outlasts a restart, or the next participant would be run outside it unnoticed.
    if (study) await this.openStudy(study).then((run) => station.run(run), warn);
  }

  stationNames(): string[] {
    return [...this.stations.keys()];
  }

  viewerPath(name: string): string {
    return this.access.viewerPath(name);
  }

  /** Null goes back to free viewing. A session that is running ends as it was planned. */
  async runStudy(id: string | null, stationName?: string): Promise<void> {
    const programme = id === null ? this.freeViewing : await this.openStudy(id);
    for (const name of stationName === undefined ? this.stationNames() : [stationName]) {
      const station = this.stations.get(name);
      if (!station) throw new Error(`There is no station called ${name}.`);
      updateStationFile(this.homeOf(name), { study: id });
      station.run(programme);
    }
  }

  async close(): Promise<void> {
    this.stopping.abort();
    await Promise.all([...this.stations.values()].map((station) => station.close()));
    await Promise.allSettled([...this.studies.values()].map(async (run) => (await run).close()));
    await Promise.all([this.feed.close(), this.usual.forecaster.close()]);
  }

  private openStudy(id: string): Promise<StudyRun> {
    const run =
      this.studies.get(id) ??
      StudyRun.open(id, {
        home: this.home,
        library: this.feed.library,
        recordingIds: () => [...this.stations.values()].flatMap((station) => station.recordingId ?? []),
      });
    this.studies.set(id, run);
    run.catch(() => this.studies.delete(id));
    return run;
  }

  /** Each station has its own screen and surface. */
  private homeOf(name: string): Home {
    if (name === MAIN_STATION) return this.home;
    return { ...this.home, stationFile: join(dirname(this.home.stationFile), `station-${name}.json`) };
  }

  /** Capture may be started after Fovea. */
  private async awaitTracker(station: Station, { pupil }: SourceOptions): Promise<void> {
    const { signal } = this.stopping;
    do await sleep(LOOK_FOR_TRACKER_MS, undefined, { signal });
    while (!((await trackerAnswers(pupil)) && !signal.aborted && station.useTracker()));
  }
}
