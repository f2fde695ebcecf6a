import { loaderFlags } from '../files/loader-flags.js';
import type { Box } from '../fvid/footage.js';
import { DETR_STRIDE_PX, DETR_WIDTH, detrPositions } from '../models/detr-graph.js';
import type { DownloadOptions } from '../models/hub.js';
import { obtainModel, type PretrainedModel } from '../models/pretrained.js';
import { type ModelSession, openSession } from '../models/runtime.js';
import { VIT_SIDE_PX } from '../models/vit-graph.js';
import { areaOf, insidePicture, WHOLE_PICTURE } from './boxes.js';
import { chooseDetector } from './detector-choice.js';
import { cropToPlanes, type RgbPicture, sizeWithArea } from './picture.js';
import { type Appearance, type Crop, type Proposal, type Scene, withoutRepeats } from './scene.js';

/** DETR found the training pictures' animals no better at 640 x 384, and took half as long again. */
const PROPOSER_AREA_PX = 512 * 288;
const PROPOSER_LEVELS = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };
const NAMER_LEVELS = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] };
const MOST_CROPS = 3;
const LEAST_SCORE_TO_CROP = 0.1;
/** People fill many pictures of animals, and DETR knows them without help. */
const PERSON_CROP_PRIORITY = 0.4;
const CROP_MARGIN = 1.15;
const CROP_MOST_ASPECT = 2;
const CROP_LEAST_SIDE_PX = 48;

export interface ModelOptions extends DownloadOptions {
  /** A model's name or a folder; undefined for the default. */
  detector?: string;
  /** Where downloaded models and taught classes are kept. */
  modelsFolder: string;
  /** For each model; 1 by default. */
  threads?: number;
}

export interface Models {
  /** The proposer's. */
  name: string;
  proposer: PretrainedModel;
  namer: PretrainedModel;
}

export async function obtainModels(options: ModelOptions): Promise<Models> {
  const { proposer, namer } = chooseDetector(options.detector);
  const settings = { ...options, execArgv: loaderFlags() };
  return {
    name: proposer.name,
    proposer: await obtainModel(proposer, settings),
    namer: await obtainModel(namer, settings),
  };
}

/** The two frozen models, running. */
export class Networks {
  private constructor(
    readonly models: Models,
    private readonly proposer: ModelSession,
    private readonly namer: ModelSession,
  ) {}

  static async open(models: Models, threads = 1): Promise<Networks> {
    const open = ({ onnxPath }: PretrainedModel): Promise<ModelSession> =>
      openSession(onnxPath, { threads }).catch((cause: Error) => {
        throw new Error(`Cannot load ${onnxPath}. Delete it, and it is made again. (${cause.message})`, {
          cause,
        });
      });
    return new Networks(models, await open(models.proposer), await open(models.namer));
  }

  async examine(picture: RgbPicture): Promise<Scene> {
    const proposals = await this.propose(picture);
    const priority = (proposal: Proposal): number =>
      proposal.score * areaOf(proposal) ** 0.25 * (proposal.guess === 'person' ? PERSON_CROP_PRIORITY : 1);
    const chosen = withoutRepeats(
      proposals.filter(({ score }, rank) => rank === 0 || score >= LEAST_SCORE_TO_CROP),
    )
      .sort((a, b) => priority(b) - priority(a))
      .slice(0, MOST_CROPS);
    const crops: Crop[] = [];
    for (const proposal of chosen) crops.push({ proposal, ...(await this.describe(picture, proposal)) });
    return { proposals, crops };
  }

  async propose(picture: RgbPicture): Promise<Proposal[]> {
    const size = sizeWithArea(picture, PROPOSER_AREA_PX, DETR_STRIDE_PX);
    const [rows, columns] = [size.height / DETR_STRIDE_PX, size.width / DETR_STRIDE_PX];
    const planes = cropToPlanes(picture, WHOLE_PICTURE, size, PROPOSER_LEVELS);
    const { classes, boxes, features } = await this.proposer.run({
      pixels: { data: planes, dims: [1, 3, size.height, size.width] },
      positions: { data: detrPositions(rows, columns), dims: [rows * columns, DETR_WIDTH] },
    });
    const [queryCount, classCount] = classes!.dims as [number, number];
    return Array.from({ length: queryCount }, (_, query) => {
      const [x, y, width, height] = boxes!.data.subarray(query * 4);
      const chances = classes!.data.subarray(query * classCount, (query + 1) * classCount - 1);
      const guessScore = Math.max(...chances);
      return {
        ...insidePicture({ x: x!, y: y!, width: width!, height: height! }),
        score: 1 - classes!.data[(query + 1) * classCount - 1]!,
        guess: this.models.proposer.classNames[chances.indexOf(guessScore)]?.toLowerCase() ?? 'object',
        guessScore,
        features: features!.data.subarray(query * DETR_WIDTH, (query + 1) * DETR_WIDTH),
      };
    })
      .filter((proposal) => areaOf(proposal) > 0)
      .sort((a, b) => b.score - a.score);
  }

  async describe(picture: RgbPicture, box: Box): Promise<Appearance> {
    const [widthPx, heightPx] = [box.width * picture.width, box.height * picture.height];
    const leastPx = Math.max(CROP_LEAST_SIDE_PX, Math.max(widthPx, heightPx) / CROP_MOST_ASPECT);
    const part = insidePicture({
      ...box,
      width: (Math.max(widthPx, leastPx) * CROP_MARGIN) / picture.width,
      height: (Math.max(heightPx, leastPx) * CROP_MARGIN) / picture.height,
    });
    const planes = cropToPlanes(picture, part, { width: VIT_SIDE_PX, height: VIT_SIDE_PX }, NAMER_LEVELS);
    const { features, classes } = await this.namer.run({
      pixels: { data: planes, dims: [1, 3, VIT_SIDE_PX, VIT_SIDE_PX] },
    });
    const length = Math.hypot(...features!.data);
    return { features: features!.data.map((value) => value / length), classes: classes!.data };
  }

  async close(): Promise<void> {
    await Promise.all([this.proposer.close(), this.namer.close()]);
  }
}
