import type { LibraryStatus, Upload } from '../../server/messages.js';
import { percent } from '../../text/numbers.js';
import { attempt, failureIn } from '../api.js';
import { fill, find, make } from '../dom.js';

interface Row {
  name: string;
  text: string;
  state: Upload['state'];
  /** The server's, once it has the whole file. */
  key?: number;
}

/** Sends dropped and chosen videos one at a time, and follows them through the ingest. */
export class Uploader {
  private readonly rows: Row[] = [];
  private sending = Promise.resolve();
  private unsent = 0;

  constructor() {
    const files = find<HTMLInputElement>('files');
    find('choose').onclick = () => files.click();
    files.onchange = () => {
      for (const file of files.files!) this.add(file, '');
      files.value = '';
    };
    document.ondragover = (event) => {
      event.preventDefault();
      document.body.classList.add('dropping');
    };
    document.ondragleave = () => document.body.classList.remove('dropping');
    document.ondrop = (event) => {
      event.preventDefault();
      document.body.classList.remove('dropping');
      for (const item of event.dataTransfer!.items) {
        const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
        if (entry?.isDirectory) attempt(this.addFolder(entry as FileSystemDirectoryEntry));
        else if (file) this.add(file, '');
      }
    };
    addEventListener('beforeunload', (event) => this.unsent > 0 && event.preventDefault());
  }

  showStatus({ progress, uploads }: LibraryStatus): void {
    find('ingest').hidden = !progress;
    if (progress) {
      const work = progress.stage === 'download' ? 'Downloading the detector' : 'Ingesting';
      find('ingest-text').textContent = `${work}, ${percent(progress.share)}`;
      find<HTMLProgressElement>('ingest-share').value = progress.share;
    }
    const byKey = new Map(uploads.map((upload) => [upload.key, upload]));
    for (const row of this.rows) {
      const { state, outcome } = byKey.get(row.key ?? -1) ?? {};
      if (state && state !== 'ingesting')
        Object.assign(row, { state, text: `${state === 'ready' ? 'Added' : 'Not added'}: ${outcome}` });
    }
    this.render();
  }

  /** The folder that holds a video names its topic, unless one was typed. */
  private async addFolder(folder: FileSystemDirectoryEntry): Promise<void> {
    const reader = folder.createReader();
    const readSome = (): Promise<FileSystemEntry[]> =>
      new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (let entries = await readSome(); entries.length > 0; entries = await readSome()) {
      for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
        if (entry.isDirectory) await this.addFolder(entry as FileSystemDirectoryEntry);
        else (entry as FileSystemFileEntry).file((file) => this.add(file, folder.name));
      }
    }
  }

  private add(file: File, folderName: string): void {
    const topic = find<HTMLInputElement>('upload-topic').value.trim() || folderName;
    const row: Row = { name: file.name, text: 'Waiting', state: 'ingesting' };
    this.rows.unshift(row);
    this.unsent++;
    this.render();
    this.sending = this.sending.then(async () => {
      Object.assign(row, await this.send(file, topic, row));
      this.unsent--;
      this.render();
    });
  }

  /** Not by `fetch`, which tells nothing of its progress. */
  private send(file: File, topic: string, row: Row): Promise<Partial<Row>> {
    return new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open('POST', `/api/uploads?${new URLSearchParams({ name: file.name, topic })}`);
      request.setRequestHeader('content-type', 'application/octet-stream');
      request.upload.onprogress = ({ loaded, total }) => {
        row.text = `Copying, ${percent(loaded / total)}`;
        this.render();
      };
      request.onloadend = () =>
        resolve(
          request.status === 200
            ? { key: (JSON.parse(request.responseText) as Upload).key, text: 'Ingesting' }
            : {
                state: 'failed',
                text: `Not added: ${failureIn(request.responseText) || 'the connection to Fovea broke.'}`,
              },
        );
      request.send(file);
    });
  }

  private render(): void {
    fill('upload-list', this.rows, ({ name, text, state }) =>
      make(
        'li',
        { className: 'bar' },
        make('span', { className: 'grow' }, name),
        make('span', { className: { ready: 'passed', failed: 'failed', ingesting: 'quiet' }[state] }, text),
      ),
    );
  }
}
