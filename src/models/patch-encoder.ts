// What each patch of a picture looks like, at two scales, by the first stages of a frozen ResNet.
import { type ModelFamily, type ModelOptions, obtainChosen, openGraph } from './model-choice.js';
import type { FloatTensor, ModelSession } from './runtime.js';

const PATCH_MODELS: ModelFamily = {
  job: 'picture',
  known: [{ repository: 'timm/resnet18.a1_in1k', revision: '491b427b45c94c7fb0e78b5474cc919aff584bbf' }],
};

export class PatchEncoder {
  private constructor(
    readonly name: string,
    private readonly session: ModelSession,
  ) {}

  /** Downloads and converts the model if need be. */
  static async open(options: ModelOptions): Promise<PatchEncoder> {
    const { name, onnxPath } = await obtainChosen(PATCH_MODELS, 'resnet18', options);
    return new PatchEncoder(name, await openGraph(onnxPath, options.threads));
  }

  /** `fine` is [128, height / 8, width / 8] and `coarse` [256, height / 16, width / 16]. */
  async encode(picture: {
    rgb: Uint8Array;
    width: number;
    height: number;
  }): Promise<{ fine: FloatTensor; coarse: FloatTensor }> {
    const pixels = { data: new Float32Array(picture.rgb), dims: [picture.height, picture.width, 3] };
    const { fine, coarse } = await this.session.run({ pixels });
    return { fine: fine!, coarse: coarse! };
  }

  close(): Promise<void> {
    return this.session.close();
  }
}
