import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { CaptionedMoment } from '../analysis/captions/store.js';
import { type Home, locateHome } from '../files/home.js';
import { loaderFlags } from '../files/loader-flags.js';
import { lowerPriority } from '../files/priority.js';
import { counted } from '../text/counted.js';
import { clock } from '../text/numbers.js';
import { oneLine } from '../text/one-line.js';
import { type CaptionFlags, modelOptions } from './caption-options.js';
import { printResult, tell } from './command.js';
import { startProgress } from './progress.js';

/** From a run in the background to the command that started it. `due` is null during a download. */
type News = { due: number | null } | { problem: string };

export async function captionSessionCommand(reference: string, flags: CaptionFlags): Promise<void> {
  const [{ ownSessionId }, { readCandidates }] = await Promise.all([
    import('../analysis/captions/status.js'),
    import('../analysis/captions/candidates.js'),
  ]);
  const home = locateHome(flags.home);
  const session = ownSessionId(reference, home);
  if (flags.status) return showStatus(session, home, flags);
  const candidates = flags.candidates === undefined ? undefined : readCandidates(flags.candidates);
  if (flags.background) return detach(session, home, flags);

  const { captionSession } = await import('../analysis/captions/caption-session.js');
  lowerPriority();
  // Nobody waits for a run in the background, so it leaves half the cores alone.
  const { options, stopDownload } = modelOptions(flags, process.connected ? 0.5 : 1);
  const progress = startProgress('Captioning');
  const result = await captionSession(session, {
    ...options,
    candidates,
    again: flags.again,
    onProgress(download) {
      tellParent({ due: null });
      options.onProgress!(download);
    },
    onStart: (due) => {
      tellParent({ due });
      if (due > 0) progress.update(0);
    },
    onCaption: ({ text }, done, total) => progress.update(done / total, text.slice(0, 40)),
  })
    .catch((error: Error) => {
      tellParent({ problem: error.message });
      throw error;
    })
    .finally(() => (stopDownload(), progress.stop()));
  result.problems.forEach(tell);
  if (result.captions.length === 0) throw new Error(`No clip of session ${session} could be captioned.`);
  if (result.otherwiseMade > 0)
    tell(
      `Kept ${counted(result.otherwiseMade, 'caption')} that other settings chose. --again replaces them.`,
    );
  const summary = `${counted(result.captions.length, 'caption')}, ${result.made} of them new. "fovea search" finds them.`;
  printResult(flags, result, [...captionLines(result.captions), summary].join('\n'));
}

export function captionLines(moments: readonly CaptionedMoment[]): string[] {
  return moments.map(
    ({ timeS, text, supported, title }) =>
      `${clock(timeS).padStart(7)}  ${oneLine(`${text}${supported ? '' : ' [unsure]'} (${title})`)}`,
  );
}

async function showStatus(session: string, home: Home, flags: CaptionFlags): Promise<void> {
  const [{ captionStatus }, { sessionCaptions }] = await Promise.all([
    import('../analysis/captions/status.js'),
    import('../analysis/captions/store.js'),
  ]);
  const [status, captions] = [captionStatus(session, home), sessionCaptions(session, home)];
  const { done, planned, running, problem } = status;
  const summary = `${done}${planned === null ? '' : ` of ${planned}`} captioned${running ? ', and going on' : ''}.`;
  const lines = [...captionLines(captions), summary, ...(problem ? [problem] : [])];
  printResult(flags, { session, ...status, captions }, lines.join('\n'));
}

/** Runs this very command again without `--background`. It stays until that has begun, or said why it cannot. */
async function detach(session: string, home: Home, flags: CaptionFlags): Promise<void> {
  const args = process.argv.slice(1).filter((argument) => argument !== '--background');
  const child = spawn(process.execPath, [...loaderFlags(), ...args], {
    detached: true,
    windowsHide: true,
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  const [news] = (await Promise.race([once(child, 'message'), once(child, 'disconnect')])) as [News?];
  if (child.connected) child.disconnect();
  child.unref();
  if (!news)
    throw new Error('The background process ended early. Run the command without --background to see why.');
  if ('problem' in news) throw new Error(news.problem);
  const follow = `fovea caption ${session} --status${flags.home ? ` --home ${JSON.stringify(home.root)}` : ''}`;
  const work =
    news.due === null
      ? 'Downloading the models, and then captioning,'
      : `Captioning ${counted(news.due, 'moment')}`;
  printResult(
    flags,
    { session, pid: child.pid, due: news.due },
    `${work} in the background, as process ${child.pid}. Follow it with: ${follow}`,
  );
}

function tellParent(news: News): void {
  if (process.connected) process.send!(news, undefined, undefined, () => {});
}
