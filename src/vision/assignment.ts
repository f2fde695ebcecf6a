import { munkres } from 'munkres';

/** The pairs of row and column with the least total cost, where leaving a row alone costs `mostCost`. */
export function pairUp(costs: number[][], mostCost: number): [row: number, column: number][] {
  if (!costs[0]?.length) return [];
  const capped = costs.map((row) => row.map((cost) => (cost < mostCost ? cost : mostCost)));
  return munkres(capped).filter(([row, column]) => capped[row]![column]! < mostCost);
}
