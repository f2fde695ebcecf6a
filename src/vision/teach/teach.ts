import { availableParallelism } from 'node:os';
import { type NetworkOptions, Networks, obtainModels } from '../networks.js';
import { readTaughtClasses, saveTaughtClass } from '../taught-store.js';
import { plainLabel } from '../vocabulary.js';
import { assess, type Assessment } from './assess.js';
import { type Example, labelsOf } from './example.js';
import { learn } from './learn.js';
import { type ExampleSet, readExamples } from './read-examples.js';
import { holdAside, sampleExamples } from './split.js';
import { type Study, study, UnusableExample } from './study.js';

const LEAST_PICTURES = 3;
const MOST_CLASSES = 100;
const MOST_THREADS = 8;

export interface TeachOptions extends NetworkOptions {
  /** Examples to score on, and not to learn from. */
  validate?: string;
  /** Teach only these. Pictures of the others show what they are not. */
  classes?: readonly string[];
  /** Chooses the pictures that are held aside. */
  seed?: number;
  onPicture?: (done: number, total: number) => void;
}

export interface Lesson extends Pick<ExampleSet, 'format' | 'skipped'> {
  /** `given`: the user's validation pictures. `drawn`: a fifth, which are learnt from too once scored. */
  heldAside: 'given' | 'drawn';
  classes: ({ label: string; pictures: number } & Assessment)[];
}

/** Learns classes from annotated pictures or plain folders, and keeps them for later ingests. */
export async function teach(path: string, options: TeachOptions): Promise<Lesson> {
  const { modelsFolder, seed = 0, validate } = options;
  // This refuses a newer version's files before any is replaced.
  readTaughtClasses(modelsFolder);
  const set = await readExamples(path);
  const other = validate === undefined ? null : await readExamples(validate);
  const skipped = [...set.skipped, ...(other?.skipped ?? [])];
  const allGiven = other ? [...other.examples, ...other.heldAside] : set.heldAside;
  const givenPaths = new Set(allGiven.map((example) => example.path));
  const candidates = set.examples.filter((example) => !givenPaths.has(example.path));
  if (candidates.length === 0)
    throw new Error('Every picture is among those to score on, so none is left to learn from.');
  const wanted = chooseLabels(candidates, options.classes, skipped);
  const examples = sampleExamples(candidates, wanted, seed);
  const given = sampleExamples(allGiven, wanted, seed);

  const models = await obtainModels(options);
  const networks = await Networks.open(
    models,
    options.threads ?? Math.min(MOST_THREADS, availableParallelism()),
  );
  const studies: Study[] = [];
  try {
    for (const [index, example] of [...examples, ...given].entries()) {
      options.signal?.throwIfAborted();
      try {
        studies.push(await study(example, networks, index < examples.length ? wanted : []));
      } catch (error) {
        if (!(error instanceof UnusableExample)) throw error;
        skipped.push({ source: example.path, reason: error.message });
      }
      options.onPicture?.(index + 1, examples.length + given.length);
    }
  } finally {
    await networks.close();
  }

  const usable = studies.filter(({ example }) => !givenPaths.has(example.path));
  const usableExamples = usable.map(({ example }) => example);
  const labels = chooseLabels(usableExamples, undefined, skipped, wanted);
  const held = given.length > 0 ? new Set(given) : holdAside(usableExamples, labels, seed);
  const trial = learn(
    usable.filter(({ example }) => !held.has(example)),
    labels,
    models.name,
  );
  const scores = assess(
    studies.filter(({ example }) => held.has(example)),
    trial,
    models.name,
  );
  const classes = given.length > 0 ? trial : learn(usable, labels, models.name);
  for (const taught of classes) await saveTaughtClass(modelsFolder, taught);
  return {
    format: set.format,
    heldAside: given.length > 0 ? 'given' : 'drawn',
    classes: classes.map(({ label, pictureCount }, index) => ({
      label,
      pictures: pictureCount,
      ...scores[index]!,
    })),
    skipped,
  };
}

/** The classes with enough pictures, among those asked for. */
function chooseLabels(
  examples: readonly Example[],
  asked: readonly string[] | undefined,
  skipped: ExampleSet['skipped'],
  already?: string[],
): string[] {
  const shown = examples.flatMap(labelsOf);
  const present = [...new Set(shown)].sort();
  const absent = asked?.find((label) => !present.includes(plainLabel(label)));
  if (absent) throw new Error(`No picture shows "${absent}". The classes are: ${present.join(', ')}.`);
  const labels = already ?? present.filter((label) => asked?.map(plainLabel).includes(label) ?? true);
  if (labels.length > MOST_CLASSES) {
    throw new Error(
      `There are ${labels.length} classes, and one lesson takes ${MOST_CLASSES}. Choose with --classes.`,
    );
  }
  const isEnough = (label: string): boolean =>
    shown.filter((other) => other === label).length >= LEAST_PICTURES;
  const reason = `a class needs at least ${LEAST_PICTURES} readable pictures`;
  if (!labels.some(isEnough)) throw new Error(`There is nothing to teach: ${reason}.`);
  skipped.push(...labels.filter((label) => !isEnough(label)).map((source) => ({ source, reason })));
  return labels.filter(isEnough);
}
