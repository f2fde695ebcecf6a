import type { FastifyInstance } from 'fastify';
import { z } from 'zod';
import type { Hub } from '../hub.js';
import type { StationRow } from '../messages.js';
import type { JobArguments } from './jobs.js';
import { checked, Refusal, sendJson } from './requests.js';
import type { Worker } from './worker.js';

// `createStudy` checks the rest.
const draftSchema = z.looseObject({ clipIds: z.array(z.string()) });
const runSchema = z.object({ studyId: z.string().nullable(), station: z.string().optional() });

export function addStudies(app: FastifyInstance, hub: Hub, reader: Worker): void {
  const stations = (): StationRow[] =>
    [...hub.stations].map(([name, { studyId }]) => ({ name, viewerPath: hub.viewerPath(name), studyId }));

  app.get('/api/studies', (_request, reply) => sendJson(reply, reader.runToJson('listStudies', [])));
  app.post('/api/studies', (request) => {
    const { clipIds, ...fields } = checked(draftSchema, request.body);
    if (clipIds.length === 0) throw new Refusal('Choose at least one clip.');
    const offered = new Map(hub.feed.clips.map((clip) => [clip.id, clip]));
    const clips = [...new Set(clipIds)].map((id) => offered.get(id));
    if (clips.includes(undefined))
      throw new Refusal('A chosen clip can no longer be played. Reload this page.');
    return reader.run('createStudy', [{ ...fields, clips }] as JobArguments<'createStudy'>);
  });

  app.get('/api/stations', stations);
  app.post('/api/stations', async (request) => {
    const { studyId, station } = checked(runSchema, request.body);
    if (station !== undefined && !hub.stationNames().includes(station))
      throw new Refusal(`There is no station "${station}".`, 404);
    await hub.runStudy(studyId, station);
    return stations();
  });
}
