import type { LibraryClip, LibraryStatus } from '../../server/messages.js';
import { counted } from '../../text/counted.js';
import { api, attempt, poll, tell } from '../api.js';
import { addNav } from '../nav.js';
import { Browser } from './browser.js';
import type { EditClips } from './clip.js';
import { Detail } from './detail.js';
import { Uploader } from './uploader.js';

const POLL_MS = 700;

let clips = new Map<string, LibraryClip>();
let revision = -1;

const edit: EditClips = (ids, change) =>
  attempt(
    api('library/edit', { ids, change })
      .then(loadClips)
      .then(() => tell(`Changed ${counted(ids.length, 'clip')}.`)),
  );
const browser = new Browser(open, edit);
const detail = new Detail(open, edit);
const uploader = new Uploader();

function open(id: string): void {
  history.replaceState(null, '', `#${id}`);
  browser.markOpen(id);
  detail.show(id, clips);
  detail.focus();
}

async function loadClips(): Promise<void> {
  const listed = await api<LibraryClip[]>('library');
  clips = new Map(listed.map((clip) => [clip.id, clip]));
  browser.setClips(listed);
  browser.markOpen(location.hash.slice(1));
  detail.show(location.hash.slice(1), clips);
}

addNav('Library');
poll(async () => {
  const status = await api<LibraryStatus>('library/status');
  uploader.showStatus(status);
  if (status.revision !== revision) await loadClips();
  revision = status.revision;
}, POLL_MS);
