import { existsSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Home } from '../files/home.js';
import { refuseToOverwrite, refuseToReplaceData } from '../files/overwrite.js';
import { UsageError } from './command.js';

const OUTPUT_OPTIONS = ['out', 'plot', 'fixations'];

/** Refuses, before any work, an output that would replace a file which the command names or the home stores. */
export function checkOutputs(command: Command, home: Home): void {
  const options = command.optsWithGlobals();
  const pathsIn = (names: string[]): string[] =>
    names.flatMap((name) => options[name]).filter((value) => typeof value === 'string');
  const outputs = pathsIn(OUTPUT_OPTIONS);
  const inputs = [
    ...command.args,
    ...pathsIn(Object.keys(options).filter((name) => !OUTPUT_OPTIONS.includes(name))),
  ];
  for (const [at, path] of outputs.entries()) {
    if (outputs.slice(0, at).some((other) => resolve(other) === resolve(path)))
      throw new UsageError(`${path} is named for two outputs.`);
    refuseToOverwrite(path, inputs);
    refuseToReplaceData(path, home, { mayReplaceModel: command.name() === 'train' });
  }
  for (const option of command.options.filter((option) => OUTPUT_OPTIONS.includes(option.attributeName())))
    for (const path of pathsIn([option.attributeName()])) checkPlace(path, option.flags);
}

/** The option's help says what it takes, such as `<folder>`, `<file.csv>` or, for either, `<path>`. */
function checkPlace(path: string, flags: string): void {
  if (/<(name|path)/.test(flags)) return refuseFileAsFolder(dirname(path));
  if (flags.includes('<folder>')) return refuseFileAsFolder(path);
  refuseFileAsFolder(dirname(path));
  if (existsSync(path) && statSync(path).isDirectory())
    throw new Error(`${path} is a folder. Name a file to write.`);
}

/** The folder may be made later, so the nearest part of its path that is there must be one. */
export function refuseFileAsFolder(folder: string): void {
  if (!existsSync(folder))
    return dirname(folder) === folder ? undefined : refuseFileAsFolder(dirname(folder));
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is a file, where a folder is needed.`);
}
