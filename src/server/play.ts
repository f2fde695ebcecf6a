import { setTimeout as sleep } from 'node:timers/promises';
import { openForecaster } from '../lstm/forecaster.js';
import { ClipFeed, type ClipFeedOptions } from '../station/clip-feed.js';
import { type EngineChoices, resolveChoices } from '../station/engine-choices.js';
import { chooseSource, type SourceOptions, trackerAnswers } from '../station/sources/choose.js';
import type { StationState } from '../station/state.js';
import { Station, type StationParts } from '../station/station.js';
import { type RunningServer, serve } from './server.js';

const LOOK_FOR_TRACKER_MS = 2000;

export interface PlayOptions
  extends
    ClipFeedOptions,
    SourceOptions,
    EngineChoices,
    Pick<StationParts, 'seed' | 'participant' | 'recordCapture'> {
  port: number;
  model?: string;
  onState?(state: StationState): void;
  onWarning?(line: string): void;
}

export interface Playing extends RunningServer {
  state(): StationState;
}

/** Opens a station and serves it. Clips are ingested meanwhile. */
export async function play(options: PlayOptions): Promise<Playing> {
  const { home, onState, onWarning } = options;
  const feed = new ClipFeed(options);
  const [choices, forecaster, source] = await Promise.all([
    resolveChoices(options, home),
    openForecaster(options.model, home),
    chooseSource(options, feed.isDemo),
  ]);
  const station = new Station({ ...options, policy: undefined, ...choices, feed, forecaster }, source);
  const server = await serve(station, options.port).catch(async (error: unknown) => {
    await station.close();
    throw error;
  });
  if (onState) station.on('state', onState);
  if (onWarning) feed.on('warning', onWarning);
  feed.start();

  const stopping = new AbortController();
  if (source !== 'tracker' && !options.source && !options.viewer) {
    awaitTracker(station, options, stopping.signal).catch(
      (error: Error) => stopping.signal.aborted || onWarning?.(error.message),
    );
  }
  return {
    url: server.url,
    state: () => station.state(),
    async close() {
      stopping.abort();
      await Promise.all([station.close(), server.close()]);
    },
  };
}

/** Capture may be started after Fovea. */
async function awaitTracker(station: Station, { pupil }: SourceOptions, signal: AbortSignal): Promise<void> {
  do await sleep(LOOK_FOR_TRACKER_MS, undefined, { signal });
  while (!((await trackerAnswers(pupil)) && !signal.aborted && station.useTracker()));
}
