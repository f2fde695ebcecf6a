// ResNet (He et al., 2016), with the layer names of torchvision and timm.
import { Layers } from './layers.js';
import type { Checkpoint } from './safetensors.js';

export const IMAGENET_LEVELS = { mean: [0.485, 0.456, 0.406], deviation: [0.229, 0.224, 0.225] };

/** The feature maps after each of the first `stageCount` stages, at strides of 4, 8, 16 and 32 px. */
export function resNetStages(graph: Layers, pixels: string, prefix: string, stageCount: number): string[] {
  const unit = (maps: string, block: string, index: number, stride = 1): string =>
    graph.normalisedConvolution(maps, `${block}conv${index}`, `${block}bn${index}`, stride);
  const relu = (maps: string): string => graph.op('Relu', [maps]);
  const has = (layer: string): boolean => graph.checkpoint.has(`${layer}.weight`);
  const pooling = { kernel_shape: [3, 3], strides: [2, 2], pads: [1, 1, 1, 1] };
  let maps = graph.op('MaxPool', [relu(unit(pixels, prefix, 1, 2))], pooling);
  return Array.from({ length: stageCount }, (_, stage) => {
    for (const name of graph.numbered(`${prefix}layer${stage + 1}`, 'conv1')) {
      const block = `${name}.`;
      const stride = name.endsWith('.0') && stage > 0 ? 2 : 1;
      const shortcut = has(`${block}downsample.0`)
        ? graph.normalisedConvolution(maps, `${block}downsample.0`, `${block}downsample.1`, stride)
        : maps;
      const change = has(`${block}conv3`)
        ? unit(relu(unit(relu(unit(maps, block, 1)), block, 2, stride)), block, 3)
        : unit(relu(unit(maps, block, 1, stride)), block, 2);
      maps = relu(graph.add(change, shortcut));
    }
    return maps;
  });
}

/** In: `pixels` [height, width, 3] in 0..255. Out: the `fine` and `coarse` maps, at strides of 8 and 16 px. */
export function buildResNet(checkpoint: Checkpoint): Uint8Array {
  const graph = new Layers('resnet', checkpoint);
  const planes = graph.op('Transpose', [graph.input('pixels', ['height', 'width', 3])], { perm: [2, 0, 1] });
  const levels = (shares: number[]): string =>
    graph.floats(
      shares.map((share) => 255 * share),
      [1, 3, 1, 1],
    );
  const pixels = graph.op('Div', [
    graph.op('Sub', [planes, levels(IMAGENET_LEVELS.mean)]),
    levels(IMAGENET_LEVELS.deviation),
  ]);
  const [, fine, coarse] = resNetStages(graph, pixels, '', 3);
  for (const [name, maps] of Object.entries({ fine, coarse })) {
    const shape = ['channels', 'rows', 'columns'].map((axis) => `${name}_${axis}`);
    graph.output(name, graph.op('Squeeze', [maps!, graph.integers([0])]), shape);
  }
  return graph.encode();
}
