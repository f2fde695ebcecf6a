import { stat } from 'node:fs/promises';
import { z } from 'zod';
import { boxFromEdges } from '../boxes.js';
import { plainLabel } from '../vocabulary.js';
import { type Example, type ExampleFiles, type LabelledBox, readText } from './example.js';

/** Node cannot hold a longer string. */
const LARGEST_FILE_BYTES = 500e6;

const id = z.union([z.string(), z.number()]).transform(String);
const pixels = z.union([z.number(), z.string().min(1)]).pipe(z.coerce.number());
const cocoFile = z.object({
  images: z.array(z.object({ id, file_name: z.string() })),
  categories: z.array(z.object({ id, name: z.string() })),
  annotations: z.array(
    z.object({
      image_id: id,
      category_id: id,
      bbox: z.tuple([pixels, pixels, pixels, pixels]),
      iscrowd: z.unknown().optional(),
    }),
  ),
});

export async function readCoco(files: ExampleFiles): Promise<Example[]> {
  const examples: Example[] = [];
  for (const path of files.withExtension('.json')) {
    if ((await stat(path)).size > LARGEST_FILE_BYTES) throw new Error(`${path} is over 500 MB. Split it.`);
    const text = await readText(path);
    if (text.trim() === '') files.skip(path, 'it is empty');
    if (!/"(annotations|categories)"\s*:/i.test(text)) continue;
    const { images, categories, annotations } = parse(path, text);
    const labels = new Map(categories.map((category) => [category.id, plainLabel(category.name)]));
    const boxes = new Map(images.map((image) => [image.id, [] as LabelledBox[]]));
    for (const { image_id, category_id, bbox, iscrowd } of annotations) {
      const [left, top, width, height] = bbox;
      const label = labels.get(category_id);
      if (!label) throw new Error(`${path} uses category ${category_id}, which "categories" does not name.`);
      if (Number(iscrowd)) continue;
      boxes.get(image_id)?.push({ ...boxFromEdges(left, top, left + width, top + height), label });
    }
    for (const image of images) {
      const picture = files.findPicture(image.file_name, path);
      if (picture) examples.push({ path: picture, boxes: boxes.get(image.id)!, inPixels: true });
      else files.skip(path, `its picture ${image.file_name} is missing`);
    }
  }
  return examples;
}

function parse(path: string, text: string): z.infer<typeof cocoFile> {
  try {
    return cocoFile.parse(JSON.parse(text));
  } catch (cause) {
    const issue = cause instanceof z.ZodError ? cause.issues[0] : undefined;
    const problem = issue ? `${issue.path.join('.')}: ${issue.message}` : (cause as Error).message;
    throw new Error(`${path} is not COCO JSON with boxes (${problem}).`, { cause });
  }
}
