// The tracker's accuracy and speed, from file to file, side by side with Norfair.
//   PYTHON=<a python with norfair> npx tsx bench/vision/tracker.ts
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { median } from 'simple-statistics';
import { readMot } from '../../src/vision/mot.js';
import { scoreTracks } from '../../test/support/mot-scores.js';
import { CLI, DATA, timedFovea } from '../support.js';

const folder = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
const [ourOut, theirOut] = [join(folder, 'ours.txt'), join(folder, 'theirs.txt')];

// Each side runs in a new process, and prints its CPU seconds after its imports and after each call.
const OURS = `
  const [module, path, out, calls, fps] = process.argv.slice(1);
  const { trackMotFile } = await import(module);
  const cpuS = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;
  const marks = [cpuS()];
  while (marks.length <= calls) await trackMotFile(path, out, Number(fps)).then(() => marks.push(cpuS()));
  console.log(JSON.stringify(marks));`;
const MODULE = pathToFileURL(join(CLI, '../../vision/mot.js')).href;
const THEIRS = fileURLToPath(new URL('norfair_peer.py', import.meta.url));

function run(program: string, args: string[]): { untilFirstS: number; firstS: number; laterS: number } {
  const marks: number[] = JSON.parse(String(execFileSync(program, args)));
  const [firstS, ...later] = marks.slice(1).map((mark, call) => mark - marks[call]);
  return { untilFirstS: marks[1], firstS, laterS: median(later) };
}

function race(name: string, path: string, fps: number, calls: number): void {
  const commandS = timedFovea('track', path, '--out', ourOut, '--fps', `${fps}`, '--home', folder).cpuS;
  const ours = run(process.execPath, [
    '--input-type=module',
    '-e',
    OURS,
    MODULE,
    path,
    ourOut,
    `${calls}`,
    `${fps}`,
  ]);
  const theirs = run(process.env.PYTHON ?? 'python3', [THEIRS, path, theirOut, `${calls}`]);
  for (const [how, ourS, theirS] of [
    ['as a command', commandS, theirs.untilFirstS],
    ['first call', ours.firstS, theirs.firstS],
    ['later calls', ours.laterS, theirs.laterS],
  ] as const) {
    const times = (theirS / ourS).toFixed(1);
    console.log(
      `${name}, ${how}: Fovea ${ourS.toFixed(4)} CPU s, Norfair ${theirS.toFixed(4)} CPU s, ${times}x`,
    );
  }
}

for (const [sequence, fps] of Object.entries({ 'TUD-Campus': 25, 'KITTI-17': 10, 'TUD-Stadtmitte': 25 })) {
  race(sequence, join(DATA, 'tracking', sequence, 'det', 'det-frcnn.txt'), fps, 60);
  const truth = await readMot(join(DATA, 'tracking', sequence, 'gt', 'gt.txt'));
  for (const [name, out] of Object.entries({ Fovea: ourOut, Norfair: theirOut })) {
    const { mota, switches } = scoreTracks(truth, await readMot(out));
    console.log(`  ${name}: MOTA ${mota.toFixed(1)}, ${switches} switches`);
  }
}
const crowd = readFileSync(join(DATA, 'tracking', 'MOT16-09', 'det', 'det.txt'), 'utf8')
  .trim()
  .split('\n')
  .sort((a, b) => parseInt(a) - parseInt(b));
for (const [times, calls] of [
  [1, 8],
  [10, 2],
]) {
  const repeat = (turn: number): string[] =>
    crowd.map((row) => row.replace(/^\d+/, (frame) => `${Number(frame) + 525 * turn}`));
  const path = join(folder, 'long.txt');
  writeFileSync(path, Array.from({ length: times }, (_, turn) => repeat(turn).join('\n')).join('\n'));
  race(`MOT16-09 x ${times} (${crowd.length * times} boxes)`, path, 30, calls);
}
rmSync(folder, { recursive: true });
