import type { Command } from 'commander';

interface Listed {
  summary: string;
  load(): Promise<{ register(command: Command): void }>;
}

// The summaries stand here so that `fovea --help` loads no command. Each file declares its options,
// and loads what does the work only inside its action.
export const COMMANDS: Record<string, Listed> = {
  play: { summary: 'serve the endless stream and its dashboard', load: () => import('./play.js') },
  ingest: {
    summary: 'add videos to the library: find their shots, light, motion and objects',
    load: () => import('./ingest.js'),
  },
  fetch: {
    summary: 'download freely licensed videos from Wikimedia Commons, and ingest them',
    load: () => import('./fetch.js'),
  },
  clips: {
    summary: "list the library's clips, or change some; changes survive a new ingest",
    load: () => import('./clips.js'),
  },
  tidy: {
    summary: 'remove lead-ins and superseded footage that no session or study in the home cites',
    load: () => import('./tidy.js'),
  },
  teach: {
    summary: 'teach the detector new classes, which later ingests use',
    load: () => import('./teach.js'),
  },
  track: { summary: 'run the tracker alone, on detections in MOT text', load: () => import('./track.js') },
  inspect: { summary: 'describe a video, a .fvid file or recorded eyes', load: () => import('./inspect.js') },
  events: {
    summary: 'label each gaze sample as fixation, saccade, pso, pursuit, blink or lost',
    load: () => import('./events.js'),
  },
  train: {
    summary: 'train the pupil forecaster on recordings of two or more viewers',
    load: () => import('./train.js'),
  },
  forecast: {
    summary: "forecast the pupil's next 5 s, every half second of a recording",
    load: () => import('./forecast.js'),
  },
  simulate: {
    summary: 'run whole sessions for a simulated viewer, and compare policies',
    load: () => import('./simulate.js'),
  },
  replay: {
    summary: 'run a session or a recording through the engine, without a screen',
    load: () => import('./replay.js'),
  },
  sessions: { summary: 'list the recorded sessions', load: () => import('./sessions.js') },
  export: {
    summary: 'write sessions as CSV tables, an MP4, an edit list or a bundle',
    load: () => import('./export.js'),
  },
  report: { summary: 'write one HTML report on sessions or a study', load: () => import('./report.js') },
  caption: {
    summary: 'choose the caption that describes what a viewer looked at',
    load: () => import('./caption.js'),
  },
  search: { summary: 'find the moments at which a viewer saw something', load: () => import('./search.js') },
  erase: {
    summary: "remove a person's sessions, and all that was derived from them",
    load: () => import('./erase.js'),
  },
  activity: {
    summary: 'tell from gaze what someone is doing, such as reading or searching',
    load: () => import('./activity.js'),
  },
  'mock-pupil': {
    summary: 'stand in for Pupil Capture on its own network protocol',
    load: () => import('./mock-pupil.js'),
  },
  head: {
    summary: "forecast where a camera wearer's head will turn, from video, sound and speech",
    load: () => import('./head.js'),
  },
  doctor: {
    summary: 'check the install, the library and the tracker, and name the fix',
    load: () => import('./doctor.js'),
  },
};
