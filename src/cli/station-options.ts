import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Home } from '../files/home.js';
import { parseTrackerAddress, USUAL_TRACKER } from '../station/station-spec.js';
import { numberFrom, parseSeed, UsageError } from './command.js';

export function addTrackerOption(command: Command): Command {
  return command.addOption(
    new Option('--pupil <host:port>', 'where Pupil Remote listens')
      .argParser(asArgument(parseTrackerAddress))
      .default(USUAL_TRACKER, `${USUAL_TRACKER.host}:${USUAL_TRACKER.port}`),
  );
}

/** The options that say how the engine chooses. */
export function addEngineOptions(command: Command): Command {
  return command
    .option('--policy <name>', 'adaptive (the default), random, fixed, classic, yoked:<session>, or a module')
    .option(
      '--smoothness <0..1>',
      '0 ranks by interest alone, 1 by the smoothness of the cut alone',
      numberFrom(0, 1),
    )
    .option('--shortest <seconds>', 'the least that a clip plays', numberFrom(1, 3600))
    .option('--longest <seconds>', 'the most that a clip plays', numberFrom(1, 3600))
    .option('--model <name|file>', 'a forecast model from "fovea train" (default: the shipped one)')
    .option('--seed <n>', 'fixes every random choice', parseSeed)
    .hook('preAction', (self) => {
      const { shortest, longest } = self.opts();
      if (shortest > longest) throw new UsageError('--shortest must not be above --longest.');
    });
}

/** Finds a mistyped policy or viewer before any time goes into preparing clips. It is wrong usage. */
export async function checkNames(names: { policy?: string; viewer?: string }, home: Home): Promise<void> {
  try {
    if (names.policy) await (await import('../headless/load-policy.js')).loadPolicy(names.policy, home);
    if (names.viewer) await (await import('../simulation/viewers.js')).loadViewer(names.viewer);
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
}

/** Makes a parser's error one of wrong usage. */
export function asArgument<Value>(parse: (text: string) => Value): (text: string) => Value {
  return (text) => {
    try {
      return parse(text);
    } catch (error) {
      throw new InvalidArgumentError((error as Error).message);
    }
  };
}
