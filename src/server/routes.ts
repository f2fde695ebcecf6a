import { open, readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import type { FastifyInstance } from 'fastify';
import type { Station } from '../station/station.js';
import type { MediaDescription } from './messages.js';

const PAGES = new URL('../../dist/pages/', import.meta.url);
const ASSETS = ['player.js', 'player.css', 'mirror.js', 'dashboard.js', 'dashboard.css'];
const FILES = {
  '/': 'player.html',
  '/dashboard': 'dashboard.html',
  '/mirror': 'mirror.html',
  ...Object.fromEntries(ASSETS.map((name) => [`/assets/${name}`, name])),
};
const TYPES: Record<string, string> = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css' };

export function addRoutes(app: FastifyInstance, station: Station): void {
  for (const [url, name] of Object.entries(FILES)) {
    app.get(url, async (_request, reply) =>
      reply.type(`${TYPES[extname(name)]}; charset=utf-8`).send(await readFile(new URL(name, PAGES))),
    );
  }

  app.get('/health', () => {
    const { stream, library, session, alarms } = station.state();
    return {
      ok: true,
      source: stream.source,
      clips: library.clipCount,
      ingesting: library.busyWith !== null,
      playing: session?.held === null,
      alarms,
    };
  });

  app.get<{ Params: { hash: string } }>('/media/:hash', (request, reply): MediaDescription | undefined => {
    const found = station.media(request.params.hash);
    if (!found) return void reply.callNotFound();
    return { media: found.header.media, credit: found.header.credit };
  });

  app.get<{ Params: { hash: string; piece: string } }>('/media/:hash/:piece', async (request, reply) => {
    const { hash, piece } = request.params;
    const found = station.media(hash);
    if (!found) return reply.callNotFound();
    const { initByteLength, fragments } = found.header.media;
    const range = piece === 'init' ? { byteOffset: 0, byteLength: initByteLength } : fragments[Number(piece)];
    if (!range) return reply.callNotFound();
    return reply.type('video/mp4').send(await readExactly(found.path, range.byteOffset, range.byteLength));
  });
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
