import type { DownloadKind } from '../server/messages.js';
import { attempt, request, tell } from './api.js';
import { make } from './dom.js';

const EXPORTS: Record<DownloadKind, string> = {
  report: 'Report (HTML)',
  csv: 'Tables (CSV)',
  bundle: 'Replay bundle',
  mp4: 'Stream (MP4)',
  edl: 'Edit list (EDL)',
};
/** Servers refuse much longer addresses. */
const MOST_IN_ADDRESS = 400;
const BLOB_LASTS_MS = 60_000;

/** The controls that open a report and save exports. `references` gives session ids, or one study's. */
export function outputControls(references: () => string[]): HTMLElement {
  const kind = make(
    'select',
    { ariaLabel: 'What to save' },
    ...Object.entries(EXPORTS).map(([value, text]) => make('option', { value }, text)),
  );
  const button = make('button', {}, 'Save');
  let running: AbortController | null = null;
  const start = async (chosen: DownloadKind): Promise<void> => {
    running = new AbortController();
    button.textContent = 'Cancel';
    await save(chosen, references(), running.signal).finally(() => {
      running = null;
      button.textContent = 'Save';
    });
  };
  button.onclick = () => {
    if (!running) return attempt(start(kind.value as DownloadKind));
    running.abort();
    tell('Cancelled.');
  };
  const openReport = (): void => {
    if (references().length > MOST_IN_ADDRESS) attempt(start('report'));
    else open(`/api/report?of=${references().join(',')}`, '_blank', 'noopener');
  };
  return make(
    'span',
    { className: 'bar' },
    make('button', { className: 'primary', onclick: openReport }, 'Open report'),
    kind,
    button,
  );
}

async function save(kind: DownloadKind, references: string[], signal: AbortSignal): Promise<void> {
  tell(`Preparing: ${EXPORTS[kind]}…`, 'lasting');
  const response = await request('downloads', { kind, references }, signal);
  const download = /"(.*)"/.exec(response.headers.get('content-disposition')!)![1]!;
  const href = URL.createObjectURL(await response.blob());
  make('a', { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), BLOB_LASTS_MS);
  tell(`Saved ${download}.`);
}
