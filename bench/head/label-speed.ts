// Labelling at 720p beside OpenCV, through the library and through the built command.
//   npm run build && PYTHON=<a python with opencv> node --import tsx bench/head/label-speed.ts
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { labelVideo } from '../../src/analysis/head/label/label-video.js';
import { Source } from '../../src/media/source.js';
import { DATA, timed, timedFovea } from '../support.js';
import { runPeer } from './label-peer.js';

const CASES = [
  { name: 'hand-held', source: 'video/animals/elephant/forest-herd.mp4', fovDeg: 65, loops: 1 },
  {
    name: 'hand-held, five times over',
    source: 'video/animals/elephant/forest-herd.mp4',
    fovDeg: 65,
    loops: 5,
  },
  {
    name: 'walking, wide lens',
    source: 'egocentric/gopro-walk/video.mp4',
    fovDeg: 95,
    loops: 1,
  },
];
const folder = join(tmpdir(), 'fovea-bench-head-label');
mkdirSync(folder, { recursive: true });

function at720p(source: string, loops: number): string {
  const path = join(folder, `${source.replaceAll('/', '-')}-${loops}.mp4`);
  if (existsSync(path)) return path;
  const work =
    loops === 1
      ? ['-i', join(DATA, source), '-s', '1280x720', '-an', '-preset', 'veryfast']
      : ['-stream_loop', `${loops - 1}`, '-i', at720p(source, 1), '-c', 'copy'];
  execFileSync('ffmpeg', ['-v', 'error', ...work, path]);
  return path;
}

function decode(video: string): void {
  const source = new Source(video);
  Array.from(source.frames(source.picture), ({ timeS }) => timeS);
  source.close();
}

const table: string[] = [];
for (const { name, source, fovDeg, loops } of CASES) {
  const video = at720p(source, loops);
  let durationS = 0;
  const library = await timed(
    async () => (durationS = (await labelVideo(video, { fovDeg })).labels.at(-1).timeS),
  );
  const [full, small] = [0, 640].map((width) => runPeer('label', video, fovDeg, width));
  const rows = {
    library,
    'command, with start-up': timedFovea(
      'head',
      'label',
      video,
      '--fov',
      `${fovDeg}`,
      '--out',
      join(folder, 'out.csv'),
    ),
    'OpenCV, without start-up': full,
    'OpenCV at 640 px, without start-up': small,
    'decoding alone': await timed(() => decode(video)),
  };
  console.log(`${name}, ${durationS.toFixed(1)} s`);
  for (const [way, { wallS, cpuS }] of Object.entries(rows)) {
    console.log(
      `  ${way.padEnd(36)} ${wallS.toFixed(2)} s, ${(durationS / wallS).toFixed(1)}x real time; ${cpuS.toFixed(2)} s of CPU`,
    );
  }
  const cpuS = Object.values(rows).map((row) => row.cpuS.toFixed(1));
  const ratio = Math.min(full.cpuS, small.cpuS) / library.cpuS;
  const timesRealTime = durationS / rows['command, with start-up'].wallS;
  table.push(
    `| ${name}, ${durationS.toFixed(1)} s | ${cpuS.join(' | ')} | ${ratio.toFixed(1)} | ${timesRealTime.toFixed(1)} |`,
  );
}
console.log(['', 'As docs/head-labels.md gives it:', ...table].join('\n'));
