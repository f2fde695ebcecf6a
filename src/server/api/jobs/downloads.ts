import { createReadStream } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { Home } from '../../../files/home.js';
import { usualName } from '../../../study/destination.js';
import { exportSessions, noteExport } from '../../../study/export.js';
import { makeReport } from '../../../study/report.js';
import { writeZip } from '../../../study/zip.js';
import type { DownloadKind } from '../../messages.js';

const ENDINGS = {
  report: '-report.html',
  csv: '-csv.zip',
  bundle: '.fovea',
  mp4: '-mp4.zip',
  edl: '-edl.zip',
};

export async function report(home: Home, references: string[]): Promise<string> {
  return (await makeReport(references, home)).html;
}

/** Makes one file in `folder`, and returns its path. */
export async function download(
  home: Home,
  kind: DownloadKind,
  references: string[],
  folder: string,
): Promise<string> {
  const stem = usualName(references, home);
  const path = join(folder, stem + ENDINGS[kind]);
  const noteAs = `${kind === 'report' ? 'A report' : `An export (${kind})`} of ${stem}, downloaded from the dashboard`;
  if (kind === 'report') {
    const { html, sessionIds } = await makeReport(references, home);
    noteExport(home, sessionIds, noteAs);
    await writeFile(path, html);
    return path;
  }
  const out = kind === 'mp4' || kind === 'edl' ? join(folder, kind) : path;
  const { files } = await exportSessions(references, { home, format: kind, out, noteAs });
  if (files.length === 1) return files[0]!;
  await writeZip(
    path,
    files.map((file) => ({ name: basename(file), content: () => createReadStream(file) })),
  );
  return path;
}
