import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ColourIndex } from '../../src/queue/colour-index.js';
import { type Colour, colourOf } from '../../src/queue/colour.js';

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Times the nearest-colour search beside NumPy and SciPy, and fails unless all find the same distances. */
export function compareSearches(
  histograms: Float32Array[],
  querySets: Record<string, Float32Array[]>,
  python: string,
): void {
  const colours = histograms.map(colourOf);
  const sets = Object.values(querySets).map((queries) => queries.map(colourOf));
  const peers = runPeers(python, [colours, ...sets]);
  const index = new ColourIndex();
  const buildStartMs = cpuMs();
  index.add(colours.map((colour, owner) => ({ colour, owner })));
  console.log(`${colours.length} entry points, indexed in ${(cpuMs() - buildStartMs).toFixed(0)} CPU ms`);

  Object.keys(querySets).forEach((title, at) => {
    const search = () => sets[at].map((query) => index.nearest(query)[0].distance);
    const distances = search();
    const [startMs, wallStartMs] = [cpuMs(), performance.now()];
    for (let round = 0; round < 5; round++) search();
    const [ms, wallMs] = [cpuMs() - startMs, performance.now() - wallStartMs].map(
      (total) => total / 5 / distances.length,
    );
    console.log(
      `\nCPU ms per query, ${title}\n  ${'Fovea'.padEnd(38)} ${ms.toFixed(3)} (wall ${wallMs.toFixed(3)})`,
    );
    for (const [name, peer] of Object.entries(peers[at])) {
      const differs = peer.distances.some((distance, query) => Math.abs(distance - distances[query]) > 1e-6);
      if (differs) throw new Error(`${name} found other distances.`);
      console.log(
        `  ${name.padEnd(38)} ${peer.ms.toFixed(3)} (${(peer.ms / ms).toFixed(1)}x, same distances)`,
      );
    }
  });
}

function runPeers(python: string, sets: Colour[][]): Record<string, { ms: number; distances: number[] }>[] {
  const folder = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
  try {
    const paths = sets.map((colours, at) => {
      const path = join(folder, `${at}.f32`);
      writeFileSync(path, Buffer.concat(colours.map(({ buffer }) => Buffer.from(buffer))));
      return path;
    });
    const script = fileURLToPath(new URL('peers.py', import.meta.url));
    return JSON.parse(
      execFileSync(python, [script, ...paths], {
        encoding: 'utf8',
        env: { ...process.env, OMP_NUM_THREADS: '1' },
      }),
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
