import { munkres } from 'munkres';

/** The pairs of row and column with the least total cost, where leaving a row alone costs `mostCost`. */
export function pairUp(costs: number[][], mostCost: number): [row: number, column: number][] {
  // Most rows and columns have no possible partner, and the solver's time grows with the cube of their number.
  const rows = [...costs.keys()].filter((row) => costs[row]!.some((cost) => cost < mostCost));
  if (rows.length === 0) return [];
  const columns = [...costs[0]!.keys()].filter((column) =>
    rows.some((row) => costs[row]![column]! < mostCost),
  );
  const capped = rows.map((row) =>
    columns.map((column) => (costs[row]![column]! < mostCost ? costs[row]![column]! : mostCost)),
  );
  return munkres(capped)
    .filter(([row, column]) => capped[row]![column]! < mostCost)
    .map(([row, column]) => [rows[row]!, columns[column]!]);
}
