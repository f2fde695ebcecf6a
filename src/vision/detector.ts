import { areaOf, type Detection, overlap, sharedArea, WHOLE_PICTURE } from './boxes.js';
import { bestName, type Name, nameObjects } from './naming.js';
import { type NetworkOptions, type Models, Networks, obtainModels } from './networks.js';
import type { RgbPicture } from './picture.js';
import { findTaught, isReported, recognise, type TaughtClass } from './taught-class.js';
import { readTaughtClasses } from './taught-store.js';
import { Vocabulary } from './vocabulary.js';

export interface DetectorOptions extends NetworkOptions {
  /** More things to name. */
  labels?: readonly string[];
}

export interface Findings {
  objects: Detection[];
  /** What the picture as a whole shows, when no box holds an animal or a wanted thing. */
  subject: Name | null;
}

const MOST_OBJECTS = 20;

/** Fetches the models and checks the labels, without running anything. */
export async function prepareDetector(
  options: DetectorOptions,
): Promise<{ models: Models; vocabulary: Vocabulary; taught: TaughtClass[] }> {
  const taught = readTaughtClasses(options.modelsFolder);
  const models = await obtainModels(options).catch((cause: Error) => {
    if (options.signal?.aborted || cause.message.includes('--detector')) throw cause;
    throw new Error(
      `${cause.message} --detector <folder> reads a copy, and --detector motion needs no model.`,
      {
        cause,
      },
    );
  });
  const taughtLabels = taught.map(({ label }) => label);
  const vocabulary = new Vocabulary(
    models.proposer.classNames,
    models.namer.classNames,
    options.labels,
    taughtLabels,
  );
  return { models, vocabulary, taught };
}

/** Finds and names the objects in single pictures. */
export class Detector {
  private constructor(
    private readonly networks: Networks,
    readonly vocabulary: Vocabulary,
    private readonly taught: TaughtClass[],
  ) {}

  static async open(options: DetectorOptions): Promise<Detector> {
    const { models, vocabulary, taught } = await prepareDetector(options);
    return new Detector(await Networks.open(models, options.threads), vocabulary, taught);
  }

  async detect(picture: RgbPicture): Promise<Findings> {
    const { networks, vocabulary } = this;
    const scene = await networks.examine(picture);
    const taught = findTaught(scene, this.taught, networks.models.name).filter(isReported);
    const isTaught = (object: Detection): boolean =>
      taught.some(
        (other) =>
          overlap(other, object) > 0.4 ||
          (object.label !== 'person' && sharedArea(other, object) > 0.8 * areaOf(object)),
      );
    const objects = [...taught, ...nameObjects(scene, vocabulary).filter((object) => !isTaught(object))];
    const hasSubject = objects.some(({ label }) => vocabulary.interest(label) >= 1);
    return {
      objects: objects.slice(0, MOST_OBJECTS),
      subject: hasSubject ? null : await this.subjectOf(picture),
    };
  }

  close(): Promise<void> {
    return this.networks.close();
  }

  private async subjectOf(picture: RgbPicture): Promise<Name | null> {
    const whole = await this.networks.describe(picture, WHOLE_PICTURE);
    const match = recognise(whole, this.taught);
    if (match) return { label: match.taught.label, score: Math.min(1, match.likeness) };
    return this.vocabulary.needsNamer ? bestName(whole.classes, this.vocabulary) : null;
  }
}
