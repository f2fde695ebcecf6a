import { readdirSync } from 'node:fs';
import { open, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import type { Library } from '../library/library.js';
import type { MediaDescription } from './messages.js';

const PAGES = new URL('../../dist/pages/', import.meta.url);
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };
const OWN_URLS: Record<string, string> = { 'player.html': '/', 'live.html': '/dashboard' };

export function addPages(app: FastifyInstance): void {
  for (const name of readdirSync(PAGES)) {
    const url =
      OWN_URLS[name] ??
      (name.endsWith('.html') ? `/dashboard/${name.slice(0, -'.html'.length)}` : `/assets/${name}`);
    app.get(url, async (_request, reply) =>
      reply.type(`${TYPES[extname(name)]}; charset=utf-8`).send(await readFile(new URL(name, PAGES))),
    );
  }
}

export function addMedia(app: FastifyInstance, library: Library): void {
  app.get<{ Params: { hash: string } }>('/media/:hash', (request): MediaDescription => {
    const { media, credit } = library.footage(request.params.hash).header;
    return { media, credit };
  });

  app.get<{ Params: { hash: string; piece: string } }>('/media/:hash/:piece', async (request, reply) => {
    const { hash, piece } = request.params;
    const { initByteLength, fragments } = library.footage(hash).header.media;
    const range = piece === 'init' ? { byteOffset: 0, byteLength: initByteLength } : fragments[Number(piece)];
    if (!range) throw new Error('There is no such fragment.');
    return reply
      .type('video/mp4')
      .send(await readExactly(library.mediaPath(hash), range.byteOffset, range.byteLength));
  });

  // The cause would tell a viewer's page of paths on this machine, and any cause means the same to it.
  app.setErrorHandler((_error, _request, reply) =>
    reply.code(404).type('text/plain').send('That media cannot be had.'),
  );
}

async function readExactly(path: string, offset: number, length: number): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset);
    if (bytesRead < length) throw new Error('The video file is cut short.');
    return buffer;
  } finally {
    await file.close();
  }
}
