import { isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { openForecaster } from '../lstm/forecaster.js';
import { ClipFeed, type ClipFeedOptions } from '../station/clip-feed.js';
import { type EngineChoices, resolveChoices } from '../headless/engine-choices.js';
import type { StationState } from '../station/state.js';
import {
  MAIN_STATION,
  type StationSpec,
  type TrackerAddress,
  USUAL_TRACKER,
} from '../station/station-spec.js';
import { Access } from './access.js';
import { Hub, type HubOptions } from './hub.js';

export interface PlayOptions extends ClipFeedOptions, Omit<HubOptions, 'pupil'>, EngineChoices {
  /** Where Pupil Remote listens. By default on this machine, at its usual port. */
  pupil?: TrackerAddress;
  /** The address to listen on. Any but loopback turns tokens on. */
  host?: string;
  /** By default any free one. */
  port?: number;
  /** By default there is one, called `main`. */
  stations?: StationSpec[];
  /** A study's id for every station, or null for free viewing. By default each goes on as it was left. */
  study?: string | null;
  model?: string;
  onState?(station: string, state: StationState): void;
}

export interface RunningFovea {
  /** Without a path or a token. */
  url: string;
  dashboard: string;
  stations: { name: string; viewer: string; state(): StationState }[];
  close(): Promise<void>;
}

/** Opens the stations and serves them. Clips are ingested meanwhile. */
export async function play(options: PlayOptions): Promise<RunningFovea> {
  const {
    home,
    host = '127.0.0.1',
    port = 0,
    pupil = USUAL_TRACKER,
    stations = [{ name: MAIN_STATION }],
    study,
    onState,
    onWarning,
  } = options;
  const access = new Access(host, home);
  const choices = await resolveChoices(options, home);
  const feed = new ClipFeed(options);
  const [{ serve }, forecaster] = await Promise.all([
    import('./server.js'),
    openForecaster(options.model, home),
  ]).catch(async (error: unknown) => {
    await feed.close();
    throw error;
  });
  const hub = new Hub(feed, access, { ...choices, forecaster }, { ...options, pupil });
  hub.on('station', (station) => station.on('state', (state) => onState?.(station.name, state)));
  if (onWarning) feed.on('warning', onWarning);
  try {
    for (const station of stations) await hub.addStation(station);
    if (study !== undefined) await hub.runStudy(study);
    const server = await serve(hub, access, { host, port });
    feed.start();
    const url = `http://${reachableName(host)}:${server.port}`;
    return {
      url,
      dashboard: url + access.dashboardPath(),
      stations: [...hub.stations].map(([name, station]) => ({
        name,
        viewer: url + access.viewerPath(name),
        state: () => station.state(),
      })),
      close: async () => void (await Promise.all([hub.close(), server.close()])),
    };
  } catch (error) {
    await hub.close();
    throw error;
  }
}

/** "Every address" is no address to type into another machine's browser. */
function reachableName(host: string): string {
  if (host !== '0.0.0.0' && host !== '::') return isIPv6(host) ? `[${host}]` : host;
  const addresses = Object.values(networkInterfaces()).flat();
  return addresses.find((address) => address?.family === 'IPv4' && !address.internal)?.address ?? '127.0.0.1';
}
