// The model is an ensemble. The viewers are dealt into folds, and each member holds one fold out: to stop
// early on, to size the interval, and to score the card. So every viewer is both trained on and scored.
import { STEPS_PER_S } from '../gaze/step.js';
import { FORECAST_EVERY_STEPS } from '../interest/forecast.js';
import { seededRandom } from '../math/random.js';
import { Audience } from './audience.js';
import { CARD_KEY, type DataCredit, MODEL_VERSION, type ModelCard } from './card.js';
import { type Example, makeExamples } from './examples.js';
import { ensembleGraph } from './export.js';
import { AUDIENCE, GAZE, holds, HORIZONS, LIGHT } from './feature-layout.js';
import { sharedFilms } from './films.js';
import { heldOutError, type ScoredFold } from './held-out-error.js';
import { fitInterval } from './interval.js';
import { fitLinearPaths, sumExamples } from './linear-path.js';
import { type Member, memberErrors, trainMember } from './member.js';
import { openNetwork } from './network.js';
import { contextAlong } from './recorded-context.js';
import { simulateViewings } from './simulated-viewings.js';
import { byViewer, type Viewing } from './viewing.js';

const MEMBERS = 4;
const DEFAULT_MAX_EPOCHS = 20;
/** Beyond this many, about 28 hours' worth, windows are thinned evenly. */
const MAX_EXAMPLES = 200_000;
const MIN_EXAMPLES = 100;
/** Neighbouring windows are much alike, so many thinned copies teach more than a few whole ones. */
const SIMULATED_SHARE = 0.4;

export interface TrainingOptions {
  seed?: number;
  maxEpochs?: number;
  /** Also trains on copies of the data with simulated responses to light added. */
  simulateLight?: boolean;
  /** False leaves other viewers' responses out, even where clips were shared. */
  audience?: boolean;
  data?: DataCredit[];
  sessions?: string[];
  licence?: string;
  onProgress?(share: number, detail: string): void;
}

export interface TrainedModel {
  /** The .onnx file, with the card inside. */
  bytes: Uint8Array;
  card: ModelCard;
}

/** Give each viewer's viewings in the order of watching. The same data and seed give the same model. */
export async function trainModel(
  viewings: readonly Viewing[],
  options: TrainingOptions = {},
): Promise<TrainedModel> {
  const { seed = 1, maxEpochs = DEFAULT_MAX_EPOCHS, simulateLight = false, data = [] } = options;
  const steps = viewings.reduce((sum, { pupil }) => sum + pupil.length, 0);
  const keptShare = Math.min(1, (MAX_EXAMPLES * FORECAST_EVERY_STEPS) / steps / (simulateLight ? 4 : 1));
  const audience = new Audience(options.audience === false ? [] : viewings);
  const films = sharedFilms(viewings);
  const real = makeExamples(
    viewings,
    (viewing) => contextAlong(viewing, audience.traceFor(viewing), films),
    keptShare,
  );
  const foldOf = dealViewers(real, seed);
  const simulated = simulateLight ? simulateExamples(viewings, seed, keptShare) : [];
  const foldCount = new Set(foldOf.values()).size;
  const split = (examples: Example[]): Example[][] =>
    Array.from({ length: foldCount }, (_, fold) =>
      examples.filter(({ viewer }) => foldOf.get(viewer) === fold),
    );
  const [realFolds, simulatedFolds] = [split(real), split(simulated)];
  const [realSums, simulatedSums] = [realFolds.map(sumExamples), simulatedFolds.map(sumExamples)];

  const network = await openNetwork();
  const members: Member[] = [];
  const scored: ScoredFold[] = [];
  for (const [fold, examples] of realFolds.entries()) {
    const others = <Part>(parts: Part[]): Part[] => parts.filter((_, index) => index !== fold);
    const member = await trainMember(network, {
      training: [...others(realFolds), ...others(simulatedFolds)].flat(),
      heldOut: examples.concat(simulatedFolds[fold]!),
      linear: fitLinearPaths([...others(realSums), ...others(simulatedSums)]),
      maxEpochs,
      random: seededRandom(seed, 1 + fold),
      onEpoch: (epoch) =>
        options.onProgress?.(
          (fold + epoch / maxEpochs) / foldCount,
          `network ${fold + 1} of ${foldCount}, epoch ${epoch}`,
        ),
    });
    members.push(member);
    const errors = memberErrors(
      network,
      member,
      examples.map((example) => ({ example, pattern: example.pattern })),
    );
    scored.push({ examples, errors, trainingSums: others(realSums) });
  }

  const pattern = [...real, ...simulated].reduce((all, example) => all | example.pattern, 0);
  const inputs = { fixations: GAZE, light: LIGHT, audience: AUDIENCE };
  const card: ModelCard = {
    version: MODEL_VERSION,
    data,
    sessions: options.sessions ?? [],
    licence: options.licence ?? ([...new Set(data.map(({ licence }) => licence))].join('; ') || 'not stated'),
    seed,
    viewers: foldOf.size,
    minutes: Math.round(steps / STEPS_PER_S / 6) / 10,
    windows: real.length,
    inputs: (Object.keys(inputs) as ModelCard['inputs']).filter((input) => holds(pattern, inputs[input])),
    simulatedLight: simulateLight,
    films,
    members: members.map(({ epochs }, fold) => ({
      epochs,
      heldOutViewers: [...foldOf.values()].filter((own) => own === fold).length,
    })),
    error: heldOutError(
      scored,
      viewings.every(({ unit }) => unit === 'mm'),
    ),
  };
  const interval = fitInterval(
    realFolds.flat(),
    scored.flatMap(({ errors }) => errors),
  );
  return { bytes: ensembleGraph(members, interval).encode({ [CARD_KEY]: JSON.stringify(card) }), card };
}

/** Gives a fold to each viewer who has windows to learn from. */
function dealViewers(examples: readonly Example[], seed: number): Map<string, number> {
  const whole = examples.filter(({ targets }) => !Number.isNaN(targets[HORIZONS - 1]));
  const viewers = [...new Set(whole.map(({ viewer }) => viewer))];
  if (whole.length < MIN_EXAMPLES) {
    throw new Error(
      'There is too little pupil data to train on. It takes at least a minute from each of two viewers.',
    );
  }
  if (viewers.length < 2) {
    throw new Error(
      `All the data is from one viewer (${viewers[0]}). Training needs at least two, so that it can check itself on another person.`,
    );
  }
  return new Map(
    seededRandom(seed)
      .shuffle(viewers)
      .map((viewer, index) => [viewer, index % MEMBERS]),
  );
}

function simulateExamples(viewings: readonly Viewing[], seed: number, keptShare: number): Example[] {
  const random = seededRandom(seed, 1 + MEMBERS);
  return byViewer(viewings).flatMap((own) =>
    simulateViewings(own, random).flatMap((copy) =>
      makeExamples(
        [...copy.keys()],
        (viewing) => contextAlong(viewing, copy.get(viewing)!, []),
        keptShare * SIMULATED_SHARE,
      ),
    ),
  );
}
