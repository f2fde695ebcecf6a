import { readFile } from 'node:fs/promises';
import { basename, extname } from 'node:path';
import type { Box } from '../../fvid/footage.js';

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

export async function readText(path: string): Promise<string> {
  const text = new TextDecoder().decode(await readFile(path));
  if (text.includes('\0')) throw new Error(`${path} is not UTF-8 text. Save it as UTF-8.`);
  return text;
}

export function pictureFinder(pictures: readonly string[]): ExampleFiles['findPicture'] {
  const stemOf = (path: string): string => basename(path, extname(path)).normalize().toLowerCase();
  const byStem = new Map<string, string[]>();
  for (const path of pictures) {
    if (!byStem.get(stemOf(path))?.push(path)) byStem.set(stemOf(path), [path]);
  }
  // By words, so that annotations/instances_val2017.json finds val2017/, and labels/train/ finds images/train/.
  const wordsOf = (path: string): Set<string> => new Set(path.toLowerCase().split(/[\\/_.\- ]/));
  return (name, annotationPath) => {
    const words = wordsOf(`${annotationPath}/${name}`);
    const likeness = (path: string): number =>
      [...wordsOf(path)].reduce((total, word) => total + (words.has(word) ? 1 : -0.01), 0);
    return byStem.get(stemOf(name.replaceAll('\\', '/')))?.toSorted((a, b) => likeness(b) - likeness(a))[0];
  };
}
