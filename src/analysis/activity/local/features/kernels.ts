// Random convolution kernels (Dempster et al. 2020, ROCKET) catch patterns that no other feature was made for.
import { seededRandom } from '../../../../math/random.js';
import { LENGTH, type Positions } from '../signal.js';

const KERNEL_COUNT = 72;
const TAPS = 6;
const MOST_SPACING = 28;
const STRIDE = 2;

const random = seededRandom(1);
const KERNELS = Array.from({ length: KERNEL_COUNT }, (_, index) => ({
  spacing: Math.floor(MOST_SPACING ** random.uniform()),
  // A third read x, a third y, and a third both.
  across: taps(index % 3 !== 1),
  down: taps(index % 3 !== 0),
  /** As a share of the kernel's own mean response. */
  ownThreshold: 1.2 * random.uniform(),
  /** In spreads. */
  fixedThreshold: 0.02 * 16 ** random.uniform(),
}));

const responses = new Float64Array(LENGTH);

/** The share of time that each kernel's response is above each of its thresholds. */
export function addKernels(out: number[], positions: Positions): void {
  for (const kernel of KERNELS) {
    const count = Math.ceil((LENGTH - (TAPS - 1) * kernel.spacing) / STRIDE);
    const threshold = 1e-9 + (kernel.ownThreshold * convolve(kernel, positions, count)) / count;
    const { fixedThreshold } = kernel;
    let aboveOwn = 0;
    let aboveFixed = 0;
    for (let index = 0; index < count; index++) {
      aboveOwn += +(responses[index]! > threshold);
      aboveFixed += +(responses[index]! > fixedThreshold);
    }
    out.push(aboveOwn / count, Math.sqrt(aboveFixed / count));
  }
}

/** Fills `responses`, and gives the sum of their sizes. The taps are written out, which is three times as fast. */
function convolve(
  { spacing, across, down }: (typeof KERNELS)[number],
  { x, y }: Positions,
  count: number,
): number {
  let total = 0;
  if (across[0] !== 0 && down[0] !== 0) {
    const { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f } = across;
    const { 0: p, 1: q, 2: r, 3: s, 4: t, 5: u } = down;
    for (let index = 0; index < count; index++) {
      let at = index * STRIDE;
      let sum = a! * x[at]! + p! * y[at]!;
      sum += b! * x[(at += spacing)]! + q! * y[at]!;
      sum += c! * x[(at += spacing)]! + r! * y[at]!;
      sum += d! * x[(at += spacing)]! + s! * y[at]!;
      sum += e! * x[(at += spacing)]! + t! * y[at]!;
      sum += f! * x[(at += spacing)]! + u! * y[at]!;
      total += Math.abs((responses[index] = sum));
    }
    return total;
  }
  const { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f } = across[0] === 0 ? down : across;
  const values = across[0] === 0 ? y : x;
  for (let index = 0; index < count; index++) {
    let at = index * STRIDE;
    let sum = a! * values[at]! + b! * values[(at += spacing)]! + c! * values[(at += spacing)]!;
    sum = sum + d! * values[(at += spacing)]! + e! * values[(at += spacing)]! + f! * values[at + spacing]!;
    total += Math.abs((responses[index] = sum));
  }
  return total;
}

/** They sum to 0, so that position makes no difference. */
function taps(isUsed: boolean): Float64Array {
  const weights = Float64Array.from({ length: TAPS }, () => (isUsed ? random.normal() / Math.sqrt(TAPS) : 0));
  const mean = weights.reduce((total, weight) => total + weight) / TAPS;
  return weights.map((weight) => weight - mean);
}
