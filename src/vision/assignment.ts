import { munkres } from 'munkres';

/** A row and a column that may be paired. */
export interface Link {
  row: number;
  column: number;
  cost: number;
}

/** The pairs of row and column with the least total cost, where leaving a row alone costs `mostCost`. */
export function pairUp(costs: number[][], mostCost: number): [row: number, column: number][] {
  const links = costs.flatMap((line, row) =>
    line.flatMap((cost, column) => (cost < mostCost ? { row, column, cost } : [])),
  );
  return chooseLinks(links, mostCost).map(({ row, column }) => [row, column]);
}

/** The same for many rows with few possible partners. `links` are in order of row, and each costs under `mostCost`. */
export function chooseLinks(links: readonly Link[], mostCost: number): Link[] {
  const favourites: Link[] = [];
  for (const link of links) {
    const last = favourites.length - 1;
    if (last < 0 || favourites[last]!.row !== link.row) favourites.push(link);
    else if (link.cost < favourites[last]!.cost) favourites[last] = link;
  }
  // Mostly no two rows want the same column, and nothing is left to solve.
  if (new Set(favourites.map(({ column }) => column)).size === favourites.length) return favourites;

  const places = new Map<number, number>();
  for (const { column } of links) if (!places.has(column)) places.set(column, places.size);
  const costs = favourites.map(() => new Array<number>(places.size).fill(mostCost));
  const grid = favourites.map(() => new Array<Link | undefined>(places.size));
  let at = 0;
  for (const link of links) {
    if (favourites[at]!.row !== link.row) at++;
    const place = places.get(link.column)!;
    costs[at]![place] = link.cost;
    grid[at]![place] = link;
  }
  return munkres(costs)
    .flatMap((pair) => grid[pair[0]]![pair[1]] ?? [])
    .sort((a, b) => a.row - b.row);
}
