// Colour, light, motion and shots, side by side with PySceneDetect and then OpenCV.
//   PYTHON=<a python with scenedetect and opencv> npx tsx bench/footage/analysis.ts <videos…>
import { execFileSync } from 'node:child_process';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { median, sum } from 'simple-statistics';

interface Run {
  wallS: number;
  cpuS: number;
  pictures: number;
  cuts: number[];
}

const RUNS = Number(process.env.RUNS ?? 3);
const here = (name: string): string => fileURLToPath(new URL(name, import.meta.url));
const videos = process.argv.slice(2);
const run = (program: string, ...args: string[]): Run[] =>
  execFileSync(program, [...args, ...videos], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

// Each side takes all the videos in one process, as an ingest does, and the sides take turns.
const pairs = Array.from({ length: RUNS }, () => ({
  fovea: run(process.execPath, '--import', 'tsx', here('fovea.ts')),
  peer: run(process.env.PYTHON ?? 'python3', here('peer.py')),
}));

function compare(pick: (runs: Run[]) => Run[]): Record<string, number> {
  const [foveaS, peerS, foveaCpuS, peerCpuS] = (['wallS', 'cpuS'] as const).flatMap((key) =>
    (['fovea', 'peer'] as const).map((side) =>
      median(pairs.map((pair) => sum(pick(pair[side]).map((one) => one[key])))),
    ),
  ) as [number, number, number, number];
  const row = { foveaS, peerS, share: foveaS / peerS, foveaCpuS, peerCpuS, cpuShare: foveaCpuS / peerCpuS };
  return Object.fromEntries(Object.entries(row).map(([name, value]) => [name, Number(value.toFixed(2))]));
}

console.table([
  ...videos.map((video, at) => ({
    video: basename(video),
    ...compare((runs) => [runs[at]!]),
    foveaCuts: pairs[0]!.fovea[at]!.cuts.slice(0, 8).join(),
    peerCuts: pairs[0]!.peer[at]!.cuts.slice(0, 8).join(),
  })),
  { video: 'all', ...compare((runs) => runs) },
]);
