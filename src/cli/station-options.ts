import { type Command, InvalidArgumentError, Option } from 'commander';
import type { TrackerAddress } from '../station/sources/tracker.js';
import { numberFrom, parseSeed } from './command.js';

const USUAL_TRACKER: TrackerAddress = { host: '127.0.0.1', port: 50020 };

export function addTrackerOption(command: Command): Command {
  return command.addOption(
    new Option('--pupil <host:port>', 'where Pupil Remote listens')
      .argParser(parseTrackerAddress)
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

/** Takes `host:port`, either one alone, or the `tcp://` form that Pupil's own examples use. */
export function parseTrackerAddress(text: string): TrackerAddress {
  const match = /^(?:tcp:\/\/)?(?:(\d+)|([\w.-]*)(?::(\d+))?)$/i.exec(text.trim());
  const port = Number(match?.[1] ?? match?.[3] ?? USUAL_TRACKER.port);
  if (!match || port < 1 || port > 65535)
    throw new InvalidArgumentError('Write it as host:port, such as 127.0.0.1:50020.');
  return { host: match[2] || USUAL_TRACKER.host, port };
}
