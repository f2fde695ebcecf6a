import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { locateHome } from '../files/home.js';
import { refuseNewerHome } from '../files/home-version.js';
import { checkOutputs, refuseFileAsFolder } from './outputs.js';

// Each file declares its command, and loads what does the work only inside its action.
const COMMANDS: Record<string, () => Promise<{ register(program: Command): void }>> = {
  play: () => import('./play.js'),
  ingest: () => import('./ingest.js'),
  fetch: () => import('./fetch.js'),
  clips: () => import('./clips.js'),
  tidy: () => import('./tidy.js'),
  teach: () => import('./teach.js'),
  track: () => import('./track.js'),
  inspect: () => import('./inspect.js'),
  events: () => import('./events.js'),
  train: () => import('./train.js'),
  forecast: () => import('./forecast.js'),
  simulate: () => import('./simulate.js'),
  replay: () => import('./replay.js'),
  sessions: () => import('./sessions.js'),
  export: () => import('./export.js'),
  report: () => import('./report.js'),
  caption: () => import('./caption.js'),
  search: () => import('./search.js'),
  erase: () => import('./erase.js'),
  activity: () => import('./activity.js'),
  'mock-pupil': () => import('./mock-pupil.js'),
  head: () => import('./head.js'),
  doctor: () => import('./doctor.js'),
};

/** With only the command of this name, which starts sooner, or else with all. */
export async function loadProgram(name = ''): Promise<Command> {
  const manifest = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
  const program = new Command('fovea')
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText('after', '\nExample:\n  fovea play')
    .hook('preAction', (_program, command) => {
      const home = locateHome(command.optsWithGlobals().home);
      refuseFileAsFolder(home.root);
      refuseNewerHome(home);
      checkOutputs(command, home);
    })
    .configureOutput({ outputError: (text, write) => write(text.replace(/^error:/, 'fovea:')) })
    .exitOverride();
  const loaders = Object.hasOwn(COMMANDS, name) ? [COMMANDS[name]!] : Object.values(COMMANDS);
  for (const command of await Promise.all(loaders.map((load) => load()))) command.register(program);
  return program;
}
