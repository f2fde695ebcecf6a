import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseTrackerAddress, USUAL_TRACKER } from '../station/station-spec.js';
import { numberFrom, parseSeed } from './command.js';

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
    .option('--model <name>', 'a forecast model from "fovea train", by name or path')
    .option('--seed <n>', 'fixes every random choice', parseSeed);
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
