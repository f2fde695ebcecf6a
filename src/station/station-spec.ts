// How people write stations and trackers, on the command line and in the dashboard.

export const MAIN_STATION = 'main';

export interface TrackerAddress {
  host: string;
  port: number;
}

export const USUAL_TRACKER: TrackerAddress = { host: '127.0.0.1', port: 50020 };

/** What is left out is as for the whole server. */
export interface StationSpec {
  name: string;
  source?: string;
  pupil?: TrackerAddress;
}

/** Takes `host:port`, either one alone, or the `tcp://` form that Pupil's own examples use. */
export function parseTrackerAddress(text: string): TrackerAddress {
  const match = /^(?:tcp:\/\/)?(?:(\d+)|([\w.-]*)(?::(\d+))?)$/i.exec(text.trim());
  const port = Number(match?.[1] ?? match?.[3] ?? USUAL_TRACKER.port);
  if (!match || port < 1 || port > 65535)
    throw new Error('Write the tracker as host:port, such as 127.0.0.1:50020.');
  return { host: match[2] || USUAL_TRACKER.host, port };
}

/** `name=host:port`, `name=pointer` or `name=simulated`. */
export function parseStationSpec(text: string): StationSpec {
  const [, name, eyes] = /^\s*([a-z0-9][a-z0-9-]{0,29})\s*=\s*(\S+)\s*$/.exec(text.toLowerCase()) ?? [];
  if (!name || !eyes) {
    throw new Error(
      'A station needs a name of up to 30 letters, digits and dashes, and then host:port, pointer or simulated, as in booth-1=192.168.1.21:50020.',
    );
  }
  if (['pointer', 'simulated'].includes(eyes)) return { name, source: eyes };
  return { name, source: 'pupil', pupil: eyes === 'pupil' ? USUAL_TRACKER : parseTrackerAddress(eyes) };
}
