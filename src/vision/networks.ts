import type { Box } from '../fvid/footage.js';
import { type ModelOptions, openGraph } from '../models/model-choice.js';
import { obtainModel, type PretrainedModel } from '../models/pretrained.js';
import type { ModelSession } from '../models/runtime.js';
import { VIT_SIDE_PX } from '../models/vit-graph.js';
import { areaOf, insidePicture } from './boxes.js';
import { chooseDetector } from './detector-choice.js';
import { cropToPlanes, type RgbPicture } from './picture.js';
import { Proposer } from './proposer.js';
import { type Appearance, type Crop, type Proposal, type Scene, withoutRepeats } from './scene.js';

const NAMER_LEVELS = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] };
const MOST_CROPS = 3;
const LEAST_SCORE_TO_CROP = 0.1;
/** People fill many pictures of animals, and DETR knows them without help. */
const PERSON_CROP_PRIORITY = 0.4;
const CROP_MARGIN = 1.15;
const CROP_MOST_ASPECT = 2;
const CROP_LEAST_SIDE_PX = 48;

/** Taught classes are kept in `modelsFolder` too. */
export interface NetworkOptions extends Omit<ModelOptions, 'model'> {
  /** A model's name or a folder; undefined for the default. */
  detector?: string;
}

export interface Models {
  /** The proposer's. */
  name: string;
  proposer: PretrainedModel;
  namer: PretrainedModel;
}

export async function obtainModels(options: NetworkOptions): Promise<Models> {
  const { proposer, namer } = chooseDetector(options.detector);
  return {
    name: proposer.name,
    proposer: await obtainModel(proposer, options),
    namer: await obtainModel(namer, options),
  };
}

/** The two frozen models, running. */
export class Networks {
  private constructor(
    readonly models: Models,
    readonly proposer: Proposer,
    private readonly namer: ModelSession,
  ) {}

  static async open(models: Models, threads = 1): Promise<Networks> {
    const proposer = await Proposer.open(models.proposer, threads);
    return new Networks(models, proposer, await openGraph(models.namer.onnxPath, threads));
  }

  async examine(picture: RgbPicture): Promise<Scene> {
    const proposals = await this.proposer.propose(picture);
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
