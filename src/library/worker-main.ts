// The child process that decodes. It takes one job at a time, and ends with its parent.
import { UnusableVideo } from '../media/av.js';
import { Source } from '../media/source.js';
import { type ObjectFinder, openObjectFinder } from '../vision/finder.js';
import { convert } from './convert.js';
import { leadInSpan } from './lead-ins.js';
import type { Job, Outcome, Report } from './worker.js';

const REPORT_INTERVAL_MS = 200;
const finders = new Map<string, ObjectFinder>();
let reportedMs = 0;

function report(message: Report): void {
  // With a callback, a parent that has just gone is no error.
  if (process.connected) process.send?.(message, undefined, {}, () => {});
}

function reportProgress(share: number): void {
  if (!process.connected) throw new Error('the ingest was stopped');
  if (performance.now() - reportedMs < REPORT_INTERVAL_MS) return;
  reportedMs = performance.now();
  report({ type: 'progress', share });
}

async function run({ conversion, folder, finder: finderOptions, leadIn }: Job): Promise<Outcome> {
  if (leadIn) {
    const source = new Source(conversion.path);
    const { width, height } = source.picture.codecpar;
    const span = leadInSpan(leadIn, { durationS: source.durationS, pixels: width * height });
    source.close();
    if (!span) return { type: 'needless' };
    conversion = { ...conversion, span };
  }
  const key = conversion.recipe.finder;
  try {
    if (!finders.has(key)) finders.set(key, await openObjectFinder(finderOptions));
  } catch (error) {
    return { type: 'failed', blame: 'run', reason: (error as Error).message };
  }
  return { type: 'published', ...(await convert(conversion, folder, finders.get(key)!, reportProgress)) };
}

function failure(error: Error): Outcome {
  const isUnwritable = /^could not (write|create)|^(ENOSPC|EDQUOT|EFBIG|EROFS)/.test(error.message);
  const blame = error instanceof UnusableVideo ? 'video' : isUnwritable ? 'disk' : 'unknown';
  return { type: 'failed', blame, reason: error.message };
}

process.on('message', (job: Job) => void run(job).catch(failure).then(report));
// Ctrl-C reaches the whole process group. The parent decides, and this cleans up when it has gone.
process.on('SIGINT', () => {});
