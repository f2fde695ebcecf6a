import { type Command, InvalidArgumentError } from 'commander';

/** The options that every command has. */
export interface CommonOptions {
  home?: string;
  json?: boolean;
}

/** Wrong usage, which exits 2. Any other error exits 1. */
export class UsageError extends Error {}

/** Adds a command below another, such as `head label`. */
export function addCommand(parent: Command, name: string, summary: string, example: string): Command {
  return addCommonOptions(parent.command(name).description(summary), example);
}

/** Adds an example to its help too. */
export function addCommonOptions(command: Command, example: string): Command {
  return command
    .option(
      '--home <folder>',
      "where Fovea stores things (default: FOVEA_HOME, else the platform's data folder)",
    )
    .option('--json', 'print one JSON document on stdout')
    .addHelpText('after', `\nExample:\n  ${example}`);
}

/** Prints a command's result: the document with `--json`, else the text. */
export function printResult(options: CommonOptions, document: unknown, text: string): void {
  console.log(options.json ? JSON.stringify(document, null, 2) : text);
}

/** Progress and warnings go to stderr, so that stdout stays one document. */
export function tell(line: string): void {
  // In a terminal, the line may hold a progress bar, which draws itself again below.
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  console.error(line);
}

/** A parser for an option that takes a number. */
export function numberFrom(lowest: number, highest: number): (text: string) => number {
  return rangeParser('a number', Number.isFinite, lowest, highest);
}

export function wholeNumberFrom(lowest: number, highest: number): (text: string) => number {
  return rangeParser('a whole number', Number.isInteger, lowest, highest);
}

export const parseSeed = wholeNumberFrom(0, 2 ** 32 - 1);
export const parsePort = wholeNumberFrom(0, 65535);

/** A parser for a file to write that has one format, such as `fileEnding('.png')`. */
export function fileEnding(...endings: string[]): (path: string) => string {
  return (path) => {
    if (endings.some((ending) => path.toLowerCase().endsWith(ending))) return path;
    throw new InvalidArgumentError(`Its name must end in ${endings.join(' or ')}.`);
  };
}

function rangeParser(
  kind: string,
  isKind: (value: number) => boolean,
  lowest: number,
  highest: number,
): (text: string) => number {
  return (text) => {
    const value = text.trim() === '' ? NaN : Number(text);
    if (isKind(value) && value >= lowest && value <= highest) return value;
    throw new InvalidArgumentError(`It must be ${kind} from ${lowest} to ${highest}.`);
  };
}
