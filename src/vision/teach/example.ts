import { basename, extname } from 'node:path';
import { greatest, group } from 'd3-array';
import { readText } from '../../files/text-file.js';
import type { Box } from '../../fvid/footage.js';
import { oneLine } from '../../text/one-line.js';
import { plainLabel } from '../vocabulary.js';

const MOST_LABEL_CHARACTERS = 200;

export interface LabelledBox extends Box {
  label: string;
}

/** A picture to learn from. */
export interface Example {
  path: string;
  /** In 0..1 of the picture, unless `inPixels`. Empty for a picture that shows none of the classes. */
  boxes: LabelledBox[];
  inPixels?: boolean;
  /** From a plain folder: what the picture shows, somewhere. */
  pictureLabel?: string;
}

/** What a reader of annotations has to work with. */
export interface ExampleFiles {
  /** The files with this extension that may hold annotations. */
  withExtension(extension: string): string[];
  /** The picture with this name (and any extension) whose path is most like that of the annotation. */
  findPicture(name: string, annotationPath: string): string | undefined;
  /** Notes a problem that costs one example. */
  skip(path: string, reason: string): void;
}

export function labelsOf({ boxes, pictureLabel }: Example): string[] {
  return pictureLabel ? [pictureLabel] : [...new Set(boxes.map(({ label }) => label))];
}

export function readAnnotations(path: string, mostMb: number): string {
  try {
    return readText(path, mostMb, { mayHaveStrays: true });
  } catch (cause) {
    throw new Error(`Cannot read ${path}: ${(cause as Error).message}.`, { cause });
  }
}

/** A class's name, as the file at `path` gives it. */
export function labelFrom(name: unknown, path: string): string {
  const label = typeof name === 'object' || name === undefined ? '' : plainLabel(oneLine(String(name)));
  if (label.includes('\uFFFD')) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  if (label && label.length <= MOST_LABEL_CHARACTERS) return label;
  throw new Error(
    `${path} has a class without a name, or with one of over ${MOST_LABEL_CHARACTERS} characters.`,
  );
}

export function pictureFinder(pictures: readonly string[]): ExampleFiles['findPicture'] {
  const stemOf = (path: string): string => basename(path, extname(path)).normalize().toLowerCase();
  const byStem = group(pictures, stemOf);
  // By words, so that annotations/instances_val2017.json finds val2017/, and labels/train/ finds images/train/.
  const wordsOf = (path: string): Set<string> => new Set(path.toLowerCase().split(/[\\/_.\- ]/));
  return (name, annotationPath) => {
    const words = wordsOf(`${annotationPath}/${name}`);
    const likeness = (path: string): number =>
      [...wordsOf(path)].reduce((total, word) => total + (words.has(word) ? 1 : -0.01), 0);
    return greatest(byStem.get(stemOf(name.replaceAll('\\', '/'))) ?? [], likeness);
  };
}
