import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { locateHome } from '../files/home.js';
import { refuseNewerHome } from '../files/home-version.js';
import { COMMANDS } from './commands.js';
import { checkOutputs, refuseFileAsFolder } from './outputs.js';

/** Lists every command, and loads only the one that these arguments name. */
export async function loadProgram(args: readonly string[]): Promise<Command> {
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
  const named = args.find((word) => Object.hasOwn(COMMANDS, word));
  for (const [name, { summary, load }] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (name === named) (await load()).register(command);
  }
  return program;
}
