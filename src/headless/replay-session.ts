import { isDeepStrictEqual } from 'node:util';
import { Engine, ENGINE_VERSION } from '../engine/engine.js';
import { footageAsLogged, type LoggedInput } from '../engine/lost-footage.js';
import type { Cut, EngineOutput } from '../engine/messages.js';
import type { Home } from '../files/home.js';
import type { ForecastRequest } from '../interest/forecast-window.js';
import { Library } from '../library/library.js';
import { isInside } from '../library/scan.js';
import type { Forecaster } from '../lstm/forecaster.js';
import { SessionReader } from '../session/reader.js';
import { type EngineChoices, resolveChoices } from './engine-choices.js';
import { isBuiltInPolicy, loadPolicy } from './load-policy.js';
import { type Difference, firstDecisionDifference } from './run-difference.js';
import { decisionOf, type Run, RunLog } from './run-log.js';

/** Any of these but `home` asks what the decisions would have been under it, given what was really shown. */
export interface SessionReplayOptions extends EngineChoices {
  home: Home;
  model?: string;
  seed?: number;
}

export interface Verdict {
  segmentIndex: number;
  timeS: number;
  played: { clipId: string; topic: string; title: string };
  /** Null where the replay made no decision. */
  replayed: Verdict['played'] | null;
  same: boolean;
}

export interface SessionReplay {
  sessionId: string;
  /** Whether another model, policy or setting was tried. */
  rescored: boolean;
  /** The engine that recorded it. Only the same version is bound to repeat each decision. */
  recordedEngineVersion: number;
  verdicts: Verdict[];
  /** Null if every decision was repeated, and when rescoring. */
  difference: Difference | null;
  run: Run;
}

/** Runs a session's logged inputs through the engine again. */
export async function replaySession(
  reference: string,
  options: SessionReplayOptions,
): Promise<SessionReplay> {
  const { home, model, policy, smoothness, shortest, longest, seed } = options;
  const rescored = [model, policy, smoothness, shortest, longest, seed].some(
    (choice) => choice !== undefined,
  );
  const session = new SessionReader(reference, home);
  const library = new Library(home);
  let forecaster: Forecaster | null = null;
  try {
    const { about } = session;
    const logged = session.cuts();
    const choices = await choicesFor(session, options);
    if (model) forecaster = await (await import('../lstm/forecaster.js')).openForecaster(model, home);
    let input: LoggedInput;
    const engine = new Engine({
      footage: footageAsLogged(
        (hash) => library.footage(hash),
        () => input.losses,
      ),
      policy: choices.policy,
      follow: rescored ? logged : undefined,
    });
    const label = `Session ${session.id}, with gaze from: ${session.summary().sources.join(', ')}.`;
    const log = new RunLog({ engineVersion: ENGINE_VERSION, seed: seed ?? about.seed, label });
    const cuts: Cut[] = [];
    const opinions = new Map<number, Cut['choice']>();
    let request: ForecastRequest | null = null;
    const take = (output: EngineOutput): void => {
      log.add(output);
      if (output.type === 'cut') cuts.push(output);
      else if (output.type === 'second-opinion') opinions.set(output.segmentIndex, output.choice);
      else if (output.type === 'forecast-request') request = output.request;
    };

    for (input of session.inputs()) {
      if (input.type === 'start') input = { ...input, seed: log.run.seed, settings: choices.settings };
      // The other model answers at the moment when the logged one did.
      if (input.type === 'forecast' && forecaster && request)
        input = { type: 'forecast', forecast: await forecaster.forecast(request) };
      engine.step(input).forEach(take);
    }

    const verdicts = logged.map((cut, index) => {
      const choice = rescored ? opinions.get(cut.segment.index) : cuts[index]?.choice;
      const same = rescored
        ? choice?.clip.id === cut.segment.clipId
        : isDeepStrictEqual(cuts[index]?.segment, cut.segment);
      return {
        segmentIndex: cut.segment.index,
        timeS: cut.timeS,
        played: clipOf(cut.choice),
        replayed: choice ? clipOf(choice) : null,
        same,
      };
    });
    const difference = rescored ? null : firstDecisionDifference(logged.map(decisionOf), log.run.decisions);
    return {
      sessionId: session.id,
      rescored,
      recordedEngineVersion: about.engineVersion,
      verdicts,
      difference,
      run: log.run,
    };
  } finally {
    session.close();
    library.close();
    await forecaster?.close();
  }
}

async function choicesFor(
  session: SessionReader,
  options: SessionReplayOptions,
): ReturnType<typeof resolveChoices> {
  const [start] = session.inputs();
  const choices = await resolveChoices(
    options,
    options.home,
    start?.type === 'start' ? start.settings : undefined,
  );
  const name = choices.settings.policy;
  if (choices.policy || isBuiltInPolicy(name)) return choices;
  // A session from someone else must not run code that it names.
  if (!isInside(session.path, options.home.sessions)) {
    throw new Error(`This session used the policy module ${name}. To run that code, name it with --policy.`);
  }
  return { ...choices, policy: (await loadPolicy(name, options.home)).policy };
}

function clipOf({ clip }: Cut['choice']): Verdict['played'] {
  return { clipId: clip.id, topic: clip.topic, title: clip.title };
}
