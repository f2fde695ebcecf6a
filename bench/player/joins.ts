// Joins in the real player, in real time, beside swapping a video's `src`.  npx tsx bench/player/joins.ts [joins]
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { max, median } from 'simple-statistics';
import { tapAudio } from '../../test/support/audio-tap.js';
import { writeClip } from '../../test/support/clips.js';
import { sessionLog } from '../../test/support/sessions.js';
import { until, withRig } from './rig.js';

const JOINS = Number(process.argv[2] ?? 1000);
const SWAPS = Math.min(JOINS, 30);
const FRAME_S = 1 / 30;
const BEEP_AT_S = 0.5;
// Joins cross sizes and shapes, enter at later keyframes, and leave both at a clip's end and before it.
const CLIPS = [
  [160, 90, 1.1],
  [192, 108, 3],
  [160, 120, 1.4],
  [90, 160, 2.2],
  [256, 144, 3.3],
  [160, 90, 1.2],
];

async function writeClips(folder) {
  for (const [index, [width, height, seconds]] of CLIPS.entries()) {
    const sound = Float32Array.from({ length: seconds * 48_000 }, (_, at) => {
      const sinceS = ((at / 48_000) % 1) - BEEP_AT_S;
      return sinceS >= 0 && sinceS < 0.3 ? 0.3 * Math.sin(2 * Math.PI * 1000 * sinceS) : 0;
    });
    await writeClip(join(folder, `topic-${index % 3}`, `${index}.mp4`), {
      width,
      height,
      seconds,
      sound,
      colour: [90 + 8 * index, 110, 130],
    });
  }
}

const WATCH_FRAMES = `{
  const video = document.querySelector('video');
  window.seen = { frames: [], stalls: 0 };
  for (const type of ['waiting', 'seeking']) video.addEventListener(type, () => seen.frames.length > 5 && seen.stalls++);
  const note = (_now, { mediaTime, expectedDisplayTime, presentedFrames }) => {
    seen.frames.push([mediaTime, expectedDisplayTime, presentedFrames]);
    video.requestVideoFrameCallback(note);
  };
  video.requestVideoFrameCallback(note);
}`;

const steps = (frames) => frames.slice(1).map((frame, index) => [frames[index], frame]);
const spread = (values) => `median ${median(values).toFixed(1)} ms, worst ${max(values).toFixed(1)} ms`;
/** A new video's first frame is painted before its clock starts, so a join's delay shows over its first few frames. */
const SETTLED_FRAMES = 6;

async function measureStream({ url, browser, home }) {
  const page = await browser.newPage({ viewport: { width: 320, height: 240 }, bypassCSP: true });
  await tapAudio(page);
  await page.goto(url);
  await page.evaluate(WATCH_FRAMES);
  await page.click('#agree');
  await until(async () => (await page.waitForTimeout(10_000), sessionLog(home).cuts.length > JOINS + 3));
  const { frames, stalls, heard } = await page.evaluate('({ ...seen, heard })');
  await page.close();

  const starts = sessionLog(home)
    .cuts.map(({ segment }) => segment.streamStartS)
    .slice(1, JOINS + 1);
  // A callback can be missed while frames are presented, so the browser's own count of them decides.
  const all = steps(frames)
    .map(([from, to], index) => {
      const later = frames[index + SETTLED_FRAMES] ?? to;
      return {
        atS: from[0],
        isJoin: starts.some((startS) => from[0] < startS - 0.001 && startS < to[0] + 0.001),
        lost: Math.round((to[0] - from[0]) / FRAME_S) - (to[2] - from[2]),
        delayMs: later[1] - from[1] - 1000 * (later[0] - from[0]),
      };
    })
    .filter(({ atS }) => atS > 0.5 && atS < starts.at(-1));
  const [joins, others] = [all.filter(({ isJoin }) => isJoin), all.filter(({ isJoin }) => !isJoin)];
  const lost = (some) => some.reduce((sum, step) => sum + step.lost, 0);
  console.log(
    `Fovea, ${joins.length} joins: ${stalls} stalls; extra delay ${spread(joins.map(({ delayMs }) => delayMs))}`,
  );
  console.log(
    `  frames lost: ${lost(joins)} at joins, ${lost(others)} among the ${others.length} other frames`,
  );

  // Every segment starts on a whole second of its clip, so its first beep is due half a second in.
  const onsets = heard.filter(({ type }) => type === 'onset').map(({ timeS }) => timeS);
  const nearest = (timeS) =>
    onsets.reduce((best, onset) => (Math.abs(onset - timeS) < Math.abs(best - timeS) ? onset : best));
  // Segments are much alike in length, so it takes many to tell which beep is the first's.
  const misfitS = (onset) =>
    starts
      .slice(0, 24)
      .reduce(
        (sum, startS) => sum + Math.abs(nearest(onset + startS - starts[0]) - (onset + startS - starts[0])),
        0,
      );
  const [first] = onsets.slice(0, 4).sort((a, b) => misfitS(a) - misfitS(b));
  let offsetS = first - starts[0];
  const driftsMs = starts.map(
    (startS) => 1000 * ((offsetS = nearest(startS + offsetS) - startS) - (first - starts[0])),
  );
  console.log(
    `  sound against the timeline: ${driftsMs.at(-1).toFixed(2)} ms after the last join, ${max(driftsMs.map(Math.abs)).toFixed(2)} ms at worst`,
  );
}

async function measureSwap({ browser, home, clips }) {
  const page = await browser.newPage({ viewport: { width: 320, height: 240 } });
  const files = clips.map(({ hash }) =>
    readFileSync(join(home, 'footage', `${hash}.mp4`)).toString('base64'),
  );
  await page.setContent('<video muted width="320"></video>');
  await page.evaluate(WATCH_FRAMES);
  await page.evaluate(`(async () => {
    const video = document.querySelector('video');
    const urls = ${JSON.stringify(files)}.map((file) => URL.createObjectURL(new Blob([Uint8Array.from(atob(file), (c) => c.charCodeAt(0))])));
    for (let swap = 0; swap <= ${SWAPS}; swap++) {
      video.src = urls[swap % urls.length];
      await video.play();
      // The files' sound outlasts their picture, so waiting for \`ended\` would be unfair.
      const lastS = ${JSON.stringify(clips.map(({ durationS }) => durationS - 1.5 * FRAME_S))}[swap % urls.length];
      while ((await new Promise((resolve) => video.requestVideoFrameCallback((_now, frame) => resolve(frame.mediaTime)))) < lastS);
    }
  })()`);
  const frames = await page.evaluate('seen.frames');
  const delaysMs = steps(frames).flatMap(([from, to], index) => {
    const later = frames[index + SETTLED_FRAMES];
    return to[0] < from[0] ? [later[1] - from[1] - 1000 * (FRAME_S + later[0])] : [];
  });
  console.log(`src swap, ${delaysMs.length} joins: extra delay ${spread(delaysMs)}`);
}

await withRig(
  { writeClips, args: ['--source', 'simulated', '--shortest', '1', '--longest', '1.2'] },
  async (rig) => {
    await measureStream(rig);
    await measureSwap(rig);
  },
);
