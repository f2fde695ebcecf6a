import { areaOf, insidePicture, overlap, WHOLE_PICTURE } from '../boxes.js';
import type { Networks } from '../networks.js';
import type { Appearance, Proposal, Scene } from '../scene.js';
import type { Example, LabelledBox } from './example.js';
import { OversizedPicture, readPicture } from './picture-file.js';

const MOST_EXTRA_CROPS = 2;

/** All that training and scoring need of an example, without its pixels. */
export interface Study {
  example: Example;
  /** In 0..1. */
  boxes: LabelledBox[];
  scene: Scene;
  /** For a picture from a plain folder. */
  whole: Appearance | null;
  /** Boxes that no crop of the scene covers. */
  missed: (Appearance & { label: string })[];
  /** The proposals for the mirror image: a second set of examples for a class's boxes. */
  mirrored: Proposal[];
}

export class UnusableExample extends Error {}

/** `taught` are the classes that will be learnt from it; none if it is only scored on. */
export async function study(example: Example, networks: Networks, taught: readonly string[]): Promise<Study> {
  const picture = await readPicture(example.path).catch((error: unknown) => {
    throw new UnusableExample(
      error instanceof OversizedPicture ? error.message : 'it cannot be read as a picture',
    );
  });
  const { width, height } = example.inPixels ? picture.original : { width: 1, height: 1 };
  const boxes = example.boxes
    .map((box) => ({
      ...insidePicture({
        x: box.x / width,
        y: box.y / height,
        width: box.width / width,
        height: box.height / height,
      }),
      label: box.label,
    }))
    .filter((box) => box.width > 0 && box.height > 0);
  if (boxes.length === 0 && example.boxes.length > 0)
    throw new UnusableExample('its boxes are empty or outside it');

  const scene = await networks.examine(picture);
  const whole = example.pictureLabel ? await networks.describe(picture, WHOLE_PICTURE) : null;
  const result: Study = { example, boxes, scene, whole, missed: [], mirrored: [] };
  if (taught.length === 0 || boxes.length === 0) return result;

  const uncovered = boxes.filter((box) => scene.crops.every(({ proposal }) => overlap(proposal, box) < 0.5));
  for (const box of uncovered.sort((a, b) => areaOf(b) - areaOf(a)).slice(0, MOST_EXTRA_CROPS)) {
    result.missed.push({ ...(await networks.describe(picture, box)), label: box.label });
  }
  if (boxes.some(({ label }) => taught.includes(label))) {
    result.mirrored = await networks.proposer.propose(picture, { inMirror: true });
  }
  return result;
}
