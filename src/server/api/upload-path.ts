import { extname, join } from 'node:path';

/** File systems allow 255, and a draft's name is 42 longer. */
const LONGEST_NAME_BYTES = 160;
const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** Where an upload goes: always a visible file in `folder`, or in one sub-folder. `copy` counts from 1. */
export function uploadPath(folder: string, topic: string, fileName: string, copy = 1): string {
  const extension = /^\.[a-z0-9]{1,8}$/i.exec(extname(fileName))?.[0] ?? '';
  const stem = safeName(fileName.slice(0, fileName.length - extension.length));
  return join(folder, topic && safeName(topic), `${stem}${copy > 1 ? ` (${copy})` : ''}${extension}`);
}

function safeName(text: string): string {
  const plain = text.normalize().replace(/[\p{Cc}\p{Cs}/\\:*?"<>|]/gu, '_');
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(LONGEST_NAME_BYTES));
  const name = plain.slice(0, read).replace(/^[. ]|[. ]$/g, '_');
  return name === '' || WINDOWS_DEVICE.test(name) ? `_${name}` : name;
}
