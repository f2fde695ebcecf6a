import { readdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { parse } from 'yaml';
import { parseNumber } from '../../files/number-text.js';
import { boxFromEdges } from '../boxes.js';
import { plainLabel } from '../vocabulary.js';
import { type Example, type ExampleFiles, type LabelledBox, readText } from './example.js';

/** From set/train/labels, the names are at most in set/. */
const MOST_FOLDERS_UP = 2;
const NAMES_FILE = /^_?(classes|labels|names)\.txt$|\.(names|labels)$/i;
/** Exporters round, so a box may reach a little outside. */
const LARGEST_FRACTION = 1.5;

/** YOLO: for each picture a text file, with a line `class x y width height` (or an outline) for each object. */
export async function readYolo(files: ExampleFiles): Promise<Example[]> {
  const examples: Example[] = [];
  const namesByFolder = new Map<string, string[]>();
  for (const path of files.withExtension('.txt')) {
    const picture = files.findPicture(path, path);
    if (!picture) continue;
    const folder = dirname(path);
    if (!namesByFolder.has(folder)) namesByFolder.set(folder, await findClassNames(folder));
    const boxes = linesOf(await readText(path)).flatMap((line, index) =>
      /^(#|$)/.test(line) ? [] : readBox(line, namesByFolder.get(folder)!, `${path}, line ${index + 1}`),
    );
    examples.push({ path: picture, boxes });
  }
  return examples;
}

function linesOf(text: string): string[] {
  return text.split(/\r*\n|\r/).map((line) => line.trim());
}

function readBox(line: string, names: string[], place: string): LabelledBox {
  const cells = /[\s;]/.test(line) ? line.split(/,?[\s;]+/) : line.split(',');
  const [id, ...values] = cells.map((cell) => parseNumber(cell) ?? NaN);
  // A fifth number is a confidence, from a tool that labelled the picture by itself.
  const isBox = values.length === 4 || values.length === 5;
  const isOutline = values.length >= 6 && values.length % 2 === 0;
  if (!(isBox || isOutline) || !values.every((value) => Math.abs(value) <= LARGEST_FRACTION)) {
    throw new Error(`${place}: expected "class x y width height", with the last four from 0 to 1.`);
  }
  const label = names[id!];
  if (!label)
    throw new Error(`${place}: class ${cells[0]} has no name. The names are: ${names.join(', ') || 'none'}.`);
  if (isBox) return { x: values[0]!, y: values[1]!, width: values[2]!, height: values[3]!, label };
  const [xs, ys] = [0, 1].map((axis) => values.filter((_, index) => index % 2 === axis));
  return { ...boxFromEdges(Math.min(...xs!), Math.min(...ys!), Math.max(...xs!), Math.max(...ys!)), label };
}

async function findClassNames(labelsFolder: string): Promise<string[]> {
  for (let up = 0, folder = labelsFolder; up <= MOST_FOLDERS_UP; up++, folder = dirname(folder)) {
    for (const file of (await readdir(folder)).filter((name) => !name.startsWith('.')).sort()) {
      const path = join(folder, file);
      if (NAMES_FILE.test(file))
        return linesOf(await readText(path))
          .filter(Boolean)
          .map(plainLabel);
      const names = /\.ya?ml$/i.test(file) ? await namesInYaml(path) : undefined;
      if (names) return Object.assign([], names).map((name) => plainLabel(String(name)));
    }
  }
  throw new Error(
    `${labelsFolder} holds YOLO labels, but nothing names their classes. Add classes.txt, with one name a line.`,
  );
}

async function namesInYaml(path: string): Promise<object | undefined> {
  const text = (await readText(path)).replace(/\r+\n?/g, '\n');
  if (!/\bnames\b/.test(text)) return undefined;
  try {
    const names: unknown = parse(text)?.names;
    return names && typeof names === 'object' ? names : undefined;
  } catch (cause) {
    throw new Error(`${path} is not valid YAML: ${(cause as Error).message.split('\n')[0]}`, { cause });
  }
}
