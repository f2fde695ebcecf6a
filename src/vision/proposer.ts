import { DETR_STRIDE_PX, DETR_WIDTH, detrPositions } from '../models/detr-graph.js';
import { openGraph } from '../models/model-choice.js';
import type { PretrainedModel } from '../models/pretrained.js';
import { IMAGENET_LEVELS } from '../models/resnet-graph.js';
import type { ModelSession } from '../models/runtime.js';
import { areaOf, insidePicture, WHOLE_PICTURE } from './boxes.js';
import { cropToPlanes, type RgbPicture, sizeWithArea } from './picture.js';
import type { Proposal } from './scene.js';

/** DETR found the training pictures' animals no better at 640 x 384, and took half as long again. */
const PROPOSER_AREA_PX = 512 * 288;

/** DETR, running. It offers boxes, the surest first. */
export class Proposer {
  private constructor(
    private readonly session: ModelSession,
    private readonly classNames: string[],
  ) {}

  static async open({ onnxPath, classNames }: PretrainedModel, threads?: number): Promise<Proposer> {
    return new Proposer(await openGraph(onnxPath, threads), classNames);
  }

  /** `inMirror` shows DETR the mirror image, for a second opinion. The boxes are still those of the picture. */
  async propose(picture: RgbPicture, { inMirror = false } = {}): Promise<Proposal[]> {
    const size = sizeWithArea(picture, PROPOSER_AREA_PX, DETR_STRIDE_PX);
    const [rows, columns] = [size.height / DETR_STRIDE_PX, size.width / DETR_STRIDE_PX];
    const planes = cropToPlanes(picture, WHOLE_PICTURE, size, IMAGENET_LEVELS);
    for (let at = 0; inMirror && at < planes.length; at += size.width)
      planes.subarray(at, at + size.width).reverse();
    const { classes, boxes, features } = await this.session.run({
      pixels: { data: planes, dims: [1, 3, size.height, size.width] },
      positions: { data: detrPositions(rows, columns), dims: [rows * columns, DETR_WIDTH] },
    });
    const [queryCount, classCount] = classes!.dims as [number, number];
    return Array.from({ length: queryCount }, (_, query) => {
      const [x, y, width, height] = boxes!.data.subarray(query * 4);
      const chances = classes!.data.subarray(query * classCount, (query + 1) * classCount - 1);
      const guessScore = Math.max(...chances);
      return {
        ...insidePicture({ x: inMirror ? 1 - x! : x!, y: y!, width: width!, height: height! }),
        score: 1 - classes!.data[(query + 1) * classCount - 1]!,
        guess: this.classNames[chances.indexOf(guessScore)]?.toLowerCase() ?? 'object',
        guessScore,
        features: features!.data.subarray(query * DETR_WIDTH, (query + 1) * DETR_WIDTH),
      };
    })
      .filter((proposal) => areaOf(proposal) > 0)
      .sort((a, b) => b.score - a.score);
  }

  close(): Promise<void> {
    return this.session.close();
  }
}
