import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { regionsSchema } from '../../library/regions.js';
import type { Hub } from '../hub.js';
import type { LibraryStatus } from '../messages.js';
import { checked, countSchema, hashSchema, sendJson, whileWanted } from './requests.js';
import { topicSchema, Uploads } from './uploads.js';
import type { Worker } from './worker.js';

const MOST_FRAMES = 300;
const MOST_REGION_BYTES = 16 * 2 ** 20;
const footageSchema = z.object({ hash: hashSchema });
const runSchema = footageSchema.extend({ fromFrame: countSchema, count: countSchema.max(MOST_FRAMES) });
const editSchema = z.object({
  ids: z.array(z.string()).min(1),
  change: z
    .object({
      topic: topicSchema.min(1, 'cannot be empty').nullable(),
      excluded: z.boolean(),
      flashingAllowed: z.boolean(),
    })
    .partial(),
});

export function addLibrary(app: FastifyInstance, hub: Hub, reader: Worker, searcher: Worker): void {
  const { feed } = hub;
  let revision = 0;
  const changed = (): void => void revision++;
  const uploads = new Uploads(hub, reader, changed);
  feed.on('clips', changed).on('progress', (progress) => progress ?? changed());

  app.get('/api/library', (_request, reply) =>
    sendJson(reply, reader.runToJson('listClips', [feed.isDemo, feed.clips.map(({ id }) => id)])),
  );
  app.get('/api/library/status', (): LibraryStatus => ({
    revision,
    progress: feed.progress,
    uploads: uploads.list(),
  }));
  app.get<{ Params: { id: string } }>('/api/library/similar/:id', (request, reply) =>
    searcher.run('similarClips', [request.params.id, feed.isDemo], whileWanted(reply)),
  );
  app.post('/api/library/edit', async (request) => {
    const { ids, change } = checked(editSchema, request.body);
    await reader.run('editClips', [ids, change]);
    changed();
    return {};
  });

  app.get('/api/frames/:hash/:fromFrame/:count', (request, reply) => {
    const { hash, fromFrame, count } = checked(runSchema, request.params);
    return sendJson(reply, reader.runToJson('frameRun', [hash, fromFrame, count]));
  });
  app.get('/api/regions/:hash', (request) =>
    reader.run('readRegions', [checked(footageSchema, request.params).hash]),
  );
  app.post('/api/regions/:hash', { bodyLimit: MOST_REGION_BYTES }, async (request) => {
    const { hash } = checked(footageSchema, request.params);
    await reader.run('writeRegions', [hash, checked(regionsSchema, request.body)]);
    return {};
  });

  // The body is left as a stream, which goes straight to the disk.
  app.addContentTypeParser('application/octet-stream', (_request, _body, done) => done(null));
  app.post('/api/uploads', (request) => uploads.receive(request));
}
