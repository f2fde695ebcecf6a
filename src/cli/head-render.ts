import type { Command } from 'commander';
import { locateHome } from '../files/home.js';
import { counted } from '../text/counted.js';
import {
  addCommand,
  type CommonOptions,
  numberFrom,
  parseSeed,
  printResult,
  UsageError,
  wholeNumberFrom,
} from './command.js';

interface RenderFlags extends CommonOptions {
  out: string;
  wearers: number;
  videos: number;
  seconds: number;
  height: number;
  fps: number;
  seed: number;
}

export function register(head: Command): void {
  addCommand(
    head,
    'render',
    'draw simulated first-person conversations, with synthesised voices, to train and test on',
    'fovea head render --out talks --wearers 16 --seed 1',
  )
    .requiredOption(
      '--out <folder>',
      'gets a sub-folder for each wearer; videos that are there already are kept',
    )
    .option('--wearers <n>', 'how many wearers, each with habits of their own', wholeNumberFrom(1, 1000), 16)
    .option('--videos <n>', 'conversations for each wearer', wholeNumberFrom(1, 100), 2)
    .option('--seconds <seconds>', 'the length of each', numberFrom(5, 600), 60)
    .option('--height <rows>', 'an even number', wholeNumberFrom(180, 1080), 270)
    .option('--fps <rate>', 'frames per second', wholeNumberFrom(10, 60), 20)
    .option('--seed <n>', 'another seed gives other wearers', parseSeed, 1)
    .action(render);
}

async function render(flags: RenderFlags): Promise<void> {
  if (flags.height % 2 !== 0) throw new UsageError(`--height must be even, and is ${flags.height}.`);
  const [
    { renderConversations },
    { RENDERED_FOV_DEG },
    { PiperVoices },
    { startProgress },
    { startDownload },
  ] = await Promise.all([
    import('../analysis/head/render/render-set.js'),
    import('../analysis/head/render/conversation.js'),
    import('../analysis/head/render/voices.js'),
    import('./progress.js'),
    import('./download-progress.js'),
  ]);
  const bars = { download: startDownload(), render: startProgress('Rendering') };
  const voices = await PiperVoices.open({
    modelsFolder: locateHome(flags.home).models,
    onProgress: bars.download.update,
  }).finally(bars.download.stop);
  try {
    const { out, wearers, seed, fps } = flags;
    const videos = await renderConversations(out, voices, {
      ...{ wearers, seed, fps, videosEach: flags.videos, durationS: flags.seconds, heightPx: flags.height },
      onProgress: bars.render.update,
    });
    bars.render.stop();
    const keptCount = videos.filter(({ existed }) => existed).length;
    printResult(
      flags,
      { fovDeg: RENDERED_FOV_DEG, videos },
      `${counted(videos.length, 'simulated conversation')} of ${counted(wearers, 'wearer')} in ${out}` +
        `${keptCount > 0 ? ` (${keptCount} kept from before)` : ''}\n` +
        `Next: fovea head prepare ${out} --fov ${RENDERED_FOV_DEG} --out <set>`,
    );
  } finally {
    bars.render.stop();
    await voices.close();
  }
}
