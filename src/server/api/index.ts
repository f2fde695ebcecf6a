import type { FastifyError, FastifyInstance } from 'fastify';
import type { Hub } from '../hub.js';
import { addThumbnails } from './thumbnails.js';
import { Worker } from './worker.js';

/** The routes under /api/, for the operator's pages. A failure is answered with `{ error }`, in words to show. */
export function addApi(app: FastifyInstance, hub: Hub): void {
  const decoder = new Worker(hub.home);
  app.register(async (api) => {
    api.setErrorHandler((error: FastifyError, _request, reply) =>
      reply.code(error.statusCode ?? 422).send({ error: error.message }),
    );
    api.addHook('onClose', () => decoder.close());
    addThumbnails(api, decoder);
  });
}
