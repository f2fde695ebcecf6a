// Runs the side-by-side benchmarks of the other folders, and reads from what they print how many times faster Fovea is.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DATA } from '../support.js';

interface Peer {
  name: string;
  /** What its Python must import. */
  modules: string;
  /** A script under bench/, and its arguments. */
  script(python: string): string[];
  /** By CPU time, for each comparison. */
  ratios(printed: string): [what: string, times: number][];
}

const found = (printed: string, pattern: RegExp) =>
  [...printed.matchAll(pattern)].map((match) => match.slice(1));

export const PEERS: Peer[] = [
  {
    name: 'peer events',
    modules: 'remodnav, pymovements',
    script: () => ['gaze/speed.ts', '10'],
    ratios: (printed) =>
      found(printed, /^ +(.+?) +[\d.]+ s CPU.*: ([\d.]+)x by CPU/gm).map(([what, times]) => [what, +times]),
  },
  {
    name: 'peer track',
    modules: 'norfair',
    script: () => ['vision/tracker.ts'],
    ratios: (printed) =>
      found(printed, /^(\S.+): Fovea ([\d.]+) CPU.*Norfair ([\d.]+) CPU/gm).map(([what, ours, theirs]) => [
        `Norfair, ${what}`,
        +theirs / +ours,
      ]),
  },
  {
    name: 'peer ingest',
    modules: 'scenedetect, cv2',
    script: () => [
      'footage/analysis.ts',
      ...['bikes', 'wildlife'].map((name) => join(DATA, 'video', 'multi-shot', `${name}.mp4`)),
    ],
    ratios: (printed) =>
      found(printed, /'all'(?: +│ +([\d.]+)){6}/g).map(([share]) => ['PySceneDetect and OpenCV', 1 / +share]),
  },
  {
    name: 'peer queue',
    modules: 'numpy, scipy',
    script: (python) => ['queue/run.ts', '--only', 'search', '--python', python],
    ratios: (printed) =>
      printed
        .split('CPU ms per query, ')
        .slice(1)
        .map((part) => {
          const [name, times] = found(part, /^ +(.+?) +[\d.]+ \(([\d.]+)x/gm).sort(
            (a, b) => +a[1] - +b[1],
          )[0];
          return [`${name}, ${part.split('\n')[0]}`, +times];
        }),
  },
  {
    name: 'peer head label',
    modules: 'cv2',
    script: () => ['head/label-speed.ts'],
    ratios: (printed) =>
      found(printed, /^\| (.+?) \|.*\| ([\d.]+) \| [\d.]+ \|$/gm).map(([what, times]) => [
        `OpenCV, ${what}`,
        +times,
      ]),
  },
  {
    name: 'peer forecast',
    modules: 'torch',
    script: () => ['all/forecast-peer.ts'],
    ratios: (printed) =>
      found(printed, /Fovea (\d+),.* TorchScript (\d+)/g)
        .slice(-1)
        .map(([ours, theirs]) => ['PyTorch, frozen (wall time)', +theirs / +ours]),
  },
];

/** Takes the first of `pythons` that has the peer. Without one, or without the real data, there are no ratios. */
export function racePeer(peer: Peer, pythons: string[]): [string, number][] {
  const hasModules = `import importlib.util as u; assert all(map(u.find_spec, "${peer.modules}".split(", ")))`;
  const python = pythons.find((path) => spawnSync(path, ['-c', hasModules]).status === 0);
  if (!python || !existsSync(DATA)) return [];
  const [script, ...args] = peer.script(python);
  const printed = execFileSync(
    process.execPath,
    ['--import', 'tsx', fileURLToPath(new URL(`../${script}`, import.meta.url)), ...args],
    {
      encoding: 'utf8',
      env: { ...process.env, PYTHON: python, RUNS: '1' },
    },
  );
  const ratios = peer.ratios(printed);
  if (ratios.length === 0) throw new Error(`bench/${script} printed no comparison.`);
  return ratios;
}
