// Ingest at size. Inputs are made by looping and scaling a real video with the system's ffmpeg. Linux only.
//   npx tsx bench/footage/scale.ts <realtime|first-picture|hour|unchanged> <video> [--detector name] [--rows n] [--minutes n]
// `--keep <folder>` keeps the inputs there, for the next run of the same trial.
import { type ChildProcessByStdio, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
} from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { chromium } from 'playwright-core';
import { findChromium } from '../../scripts/find-chromium.js';
import { CLI } from '../support.js';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    detector: { type: 'string' },
    rows: { type: 'string' },
    minutes: { type: 'string' },
    keep: { type: 'string' },
  },
});
const [trial = '', sample = ''] = positionals;
const scratch = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
const inputs = values.keep ? join(values.keep, trial) : scratch;
const [videos, home] = [join(inputs, 'videos'), join(trial === 'unchanged' ? inputs : scratch, 'home')];
mkdirSync(videos, { recursive: true });

/** With a little grain, so that an enlarged picture is as hard to code as a real one. */
function makeVideo(rows: number, loopS: number, durationS: number): string {
  const ffmpeg = (...args: (string | number)[]): unknown =>
    execFileSync('ffmpeg', ['-v', 'error', ...args.map(String)]);
  const [loop, video] = [join(scratch, 'loop.mp4'), join(videos, 'video.mp4')];
  if (existsSync(video)) return video;
  const filters = `fps=30,scale=${2 * Math.round((rows * 8) / 9)}:${rows},setsar=1,noise=alls=4:allf=t`;
  ffmpeg('-ss', 1, '-i', sample, '-t', loopS, '-vf', filters, '-preset', 'veryfast', loop);
  ffmpeg('-stream_loop', -1, '-i', loop, '-t', durationS, '-c', 'copy', video);
  return video;
}

function startFovea(command: string, ...flags: string[]): ChildProcessByStdio<null, Readable, null> {
  const detector = values.detector ? ['--detector', values.detector] : [];
  const words = [CLI, command, videos, '--home', home, ...detector, ...flags];
  return spawn(process.execPath, words, { stdio: ['ignore', 'pipe', 'ignore'] });
}

/** Runs the command, and watches its memory and CPU time together with its children's. */
async function timeIngest(): Promise<object> {
  const childrenCpuS = (): number =>
    readFileSync('/proc/self/stat', 'utf8')
      .split(' ')
      .slice(15, 17)
      .reduce((total, ticks) => total + Number(ticks) / 100, 0);
  const [startMs, startCpuS] = [performance.now(), childrenCpuS()];
  const child = startFovea('ingest');
  child.stdout.pipe(process.stdout);
  let peakMb = 0;
  const watch = setInterval(() => (peakMb = Math.max(peakMb, treePeakMb(child.pid!))), 200);
  const [code] = await once(child, 'close');
  clearInterval(watch);
  if (code !== 0) throw new Error(`fovea ingest exited ${code}`);
  return {
    wallS: (performance.now() - startMs) / 1000,
    cpuS: childrenCpuS() - startCpuS,
    peakMb,
    loadAverage: loadavg()[0],
  };
}

function treePeakMb(pid: number | string): number {
  try {
    const ownMb = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0) / 1024;
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').split(' ').filter(Boolean);
    return children.reduce((total, child) => total + treePeakMb(child), ownMb);
  } catch {
    return 0; // It has just ended.
  }
}

const TRIALS: Record<string, () => Promise<object>> = {
  async realtime() {
    const videoS = 60 * Number(values.minutes ?? 1);
    makeVideo(Number(values.rows ?? 720), Math.min(29, videoS), videoS);
    return { videoS, ...(await timeIngest()) };
  },
  async hour() {
    makeVideo(Number(values.rows ?? 1080), 29, 3600);
    return timeIngest();
  },
  async 'first-picture'() {
    makeVideo(Number(values.rows ?? 2160), 3, 600);
    const browser = await chromium.launch({ executablePath: findChromium() });
    const page = await browser.newPage();
    const startMs = performance.now();
    const play = startFovea('play', '--source', 'pointer', '--port', '0');
    try {
      const [said] = await once(play.stdout, 'data');
      await page.goto(/http\S+/.exec(String(said))![0]);
      await page.click('#unrecorded', { timeout: 0 });
      const isPlaying = `[...document.querySelectorAll('video')].some((v) => v.videoWidth > 0 && v.currentTime > 0)`;
      while (!(await page.evaluate(isPlaying))) await sleep(50);
      return { firstPictureS: (performance.now() - startMs) / 1000, loadAverage: loadavg()[0] };
    } finally {
      play.kill();
      await Promise.all([browser.close(), once(play, 'close')]);
    }
  },
  async unchanged() {
    const video = makeVideo(90, 1.2, 1.2);
    for (let copy = 1; copy < 1000; copy++) {
      const path = join(videos, `${copy}.mp4`);
      if (existsSync(path)) continue;
      copyFileSync(video, path);
      // An empty `free` box with a number in it makes each file's content its own.
      appendFileSync(path, Buffer.from(`\0\0\0\x0cfree${String(copy).padStart(4)}`, 'latin1'));
    }
    return { first: await timeIngest(), again: await timeIngest() };
  },
};

try {
  if (!TRIALS[trial] || !sample)
    throw new Error(`Give one of ${Object.keys(TRIALS).join(', ')}, and a video.`);
  console.log(await TRIALS[trial]());
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
