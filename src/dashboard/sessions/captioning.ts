import type { CaptionQueueState, SessionCaptions } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { api, attempt } from '../api.js';
import { fill, find, make } from '../dom.js';
import { captionProgress, dotted } from '../words.js';

/** The buttons that have sessions captioned. Gives a function that brings the line about that work up to date. */
export function addCaptioning(ticked: () => string[]): () => Promise<void> {
  let queued: string[] = [];
  async function show(state: CaptionQueueState): Promise<void> {
    queued = state.queued;
    fill('caption-failures', state.failures, ({ problem }) =>
      make('li', { className: 'tray warning' }, problem),
    );
    find('captioning').hidden = queued.length === 0;
    if (queued.length === 0) return;
    const first = await api<SessionCaptions>(`sessions/${queued[0]}/captions`);
    find('captioning-status').textContent = dotted(
      `Session ${queued[0]}: ${captionProgress(first)}`,
      queued.length > 1 && `${counted(queued.length - 1, 'more session')} waiting`,
    );
  }
  const send = (what: string, sessions: string[]): void =>
    attempt(api<CaptionQueueState>(`captions/${what}`, { sessions }).then(show));
  find('caption-ticked').onclick = () => send('start', ticked());
  find('stop-captioning').onclick = () => send('stop', queued);
  return () => api<CaptionQueueState>('captions').then(show);
}
