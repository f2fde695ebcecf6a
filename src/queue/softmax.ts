/** Weights that grow e-fold with each `temperature` of score. The best is 1. */
export function softmax(scores: readonly number[], temperature: number): number[] {
  const best = Math.max(...scores);
  return scores.map((score) => Math.exp((score - best) / temperature));
}
