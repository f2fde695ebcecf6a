import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import { POLICY_NAMES } from '../../queue/policy.js';
import type { Hub } from '../hub.js';
import { checked, sendJson, referenceSchema, whileWanted } from './requests.js';
import { runAlone, type Worker } from './worker.js';

const LONGEST_WINDOW_S = 120;
const sessionSchema = z.object({ id: referenceSchema });
const windowSchema = sessionSchema.extend({
  fromS: z.coerce.number().min(0),
  lengthS: z.coerce.number().positive().max(LONGEST_WINDOW_S),
});
const rescoringSchema = z
  .object({
    policy: z.enum(POLICY_NAMES).exclude(['yoked']),
    model: z.string().nullable(),
    smoothness: z.number().min(0).max(1),
  })
  .partial();

export function addSessions(app: FastifyInstance, { home }: Hub, reader: Worker): void {
  app.get('/api/models', () => reader.run('listModels', []));
  app.get('/api/sessions', (_request, reply) => sendJson(reply, reader.runToJson('listSessions', [])));
  app.get('/api/sessions/:id', (request, reply) =>
    sendJson(reply, reader.runToJson('outline', [checked(sessionSchema, request.params).id])),
  );
  app.get('/api/sessions/:id/overview', (request, reply) =>
    sendJson(reply, reader.runToJson('overview', [checked(sessionSchema, request.params).id])),
  );
  app.get('/api/sessions/:id/window/:fromS/:lengthS', (request, reply) => {
    const { id, fromS, lengthS } = checked(windowSchema, request.params);
    return sendJson(reply, reader.runToJson('window', [id, fromS, fromS + lengthS], whileWanted(reply)));
  });
  app.post('/api/sessions/:id/rescore', (request, reply) => {
    const { id } = checked(sessionSchema, request.params);
    return runAlone(home, 'rescore', [id, checked(rescoringSchema, request.body)], whileWanted(reply));
  });
}
