import { mapWeights, type WeightName, type Weights } from './weights.js';

const LEARNING_RATE = 0.01;
const WEIGHT_DECAY = 0.1;
const AVERAGED_STEPS = 100;

/** AdamW (Loshchilov and Hutter, 2019), with a running average of the weights, which generalises better. */
export class Adam {
  readonly averaged: Weights;
  private readonly means: Weights;
  private readonly squares: Weights;
  private steps = 0;

  constructor(readonly weights: Weights) {
    this.averaged = mapWeights((name) => weights[name].slice());
    this.means = mapWeights((name) => new Float32Array(weights[name].length));
    this.squares = mapWeights((name) => new Float32Array(weights[name].length));
  }

  step(gradients: Weights): void {
    this.steps++;
    const rate = (LEARNING_RATE * Math.sqrt(1 - 0.99 ** this.steps)) / (1 - 0.9 ** this.steps);
    const averaging = 1 / Math.min(AVERAGED_STEPS, this.steps);
    for (const name of Object.keys(gradients) as WeightName[]) {
      const [weights, averaged, gradient] = [this.weights[name], this.averaged[name], gradients[name]];
      const [means, squares] = [this.means[name], this.squares[name]];
      for (let index = 0; index < weights.length; index++) {
        means[index]! += 0.1 * (gradient[index]! - means[index]!);
        squares[index]! += 0.01 * (gradient[index]! ** 2 - squares[index]!);
        const decay = LEARNING_RATE * WEIGHT_DECAY * weights[index]!;
        weights[index]! -= decay + (rate * means[index]!) / (Math.sqrt(squares[index]!) + 1e-8);
        averaged[index]! += averaging * (weights[index]! - averaged[index]!);
      }
    }
  }
}
