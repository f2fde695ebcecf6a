import type { FastifyInstance } from 'fastify';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { checked, countSchema, hashSchema, Refusal, whileWanted } from './requests.js';
import type { Worker } from './worker.js';

const CACHE_BYTES = 32 * 2 ** 20;
const placeSchema = z.object({ hash: hashSchema, frame: countSchema });

export function addThumbnails(app: FastifyInstance, decoder: Worker): void {
  const cache = new LRUCache<string, Buffer>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (jpeg) => jpeg.length,
  });

  app.get('/api/thumbnail/:hash/:frame', async (request, reply) => {
    const { hash, frame } = checked(placeSchema, request.params);
    const key = `${hash} ${frame}`;
    let jpeg = cache.get(key);
    if (!jpeg) {
      const base64 = await decoder.run('thumbnail', [hash, frame], whileWanted(reply));
      if (!base64) throw new Refusal('There is no such picture.', 404);
      cache.set(key, (jpeg = Buffer.from(base64, 'base64')));
    }
    // Footage never changes.
    return reply.type('image/jpeg').header('cache-control', 'private, max-age=86400, immutable').send(jpeg);
  });
}
