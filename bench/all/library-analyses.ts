// The three analyses' exports. Each case is named for those that it calls.
import { join } from 'node:path';
import { captionCases, firstTalk } from './analysis-inputs.js';
import { type Case, MINUTES, PEOPLE, SESSIONS, TALKS, VIDEO } from './case.js';
import { call, inSession, inSessions, ofGaze } from './library.js';

const withModels = { withModels: true };
const FEW_MINUTES = { sizes: [0.2, 1, 10], unit: 'min' } as const;

export const ANALYSIS_CALLS: Case[] = [
  call('gazeWindows, openActivityModel, classifyWindow', MINUTES, ofGaze, async (fovea, { root, path }) => {
    const model = fovea.openActivityModel();
    for (const window of await fovea.gazeWindows(await fovea.openGaze(path, fovea.locateHome(root))))
      fovea.classifyWindow(window, model);
  }),
  call('drawWindow', FEW_MINUTES, ofGaze, async (fovea, { root, path }) => {
    for (const window of await fovea.gazeWindows(await fovea.openGaze(path, fovea.locateHome(root))))
      if (!window.problem) await fovea.drawWindow(window, 'scanpath-fixations');
  }),
  call('askModel, Endpoint, on a loopback mock', FEW_MINUTES, ofGaze, async (fovea, { root, path }) => {
    const message = { content: '{"predicted_activity":"reading","reason":""}' };
    const server = process.getBuiltinModule('node:http').createServer((request, response) => {
      response.setHeader('content-type', 'application/json');
      request.resume().on('end', () => response.end(JSON.stringify({ choices: [{ message }] })));
    });
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    const url = `http://127.0.0.1:${(server.address() as { port: number }).port}/v1`;
    await fovea.askModel(await fovea.gazeWindows(await fovea.openGaze(path, fovea.locateHome(root))), {
      endpoint: new fovea.Endpoint({ url, model: 'mock' }),
      classes: ['reading', 'watching'].map((name) => ({ name, description: '' })),
      form: 'heatmap-raw',
    });
    server.close().closeAllConnections();
  }),
  call(
    'readLabelledFolder, trainActivityModel, saveActivityModel',
    { ...PEOPLE, isHeavy: true },
    { path: (count, inputs) => inputs.people(count) },
    async (fovea, { path }) => {
      const { recordings } = await fovea.readLabelledFolder(path);
      await fovea.saveActivityModel(await fovea.trainActivityModel(recordings), 'model.json');
    },
  ),
  call(
    'evaluateActivity',
    { ...PEOPLE, isHeavy: true, jobGrowth: 2 },
    { path: (count, inputs) => inputs.people(count) },
    async (fovea, { path }) => fovea.evaluateActivity((await fovea.readLabelledFolder(path)).recordings),
  ),
  call(
    'readSights, gazeView, Captioner, plotCaptions',
    { sizes: [2, 10, 100], unit: 'candidates' },
    {
      path: async (_, inputs) =>
        JSON.stringify([join(await inputs.pictures(3), '0.png'), await inputs.gaze(1)]),
    },
    async (fovea, { root, path, size }) => {
      const [home, [picture, gaze]] = [fovea.locateHome(root), JSON.parse(path)];
      const sights = await fovea.readSights(picture, await fovea.openGaze(gaze, home));
      fovea.gazeView(sights[0]);
      const captioner = await fovea.Captioner.open({ home });
      const texts = Array.from({ length: size }, (_, index) => `${index + 2} balls on a white ground.`);
      await fovea.plotCaptions('why.png', sights, await captioner.rank(sights, texts));
      await captioner.close();
    },
    withModels,
  ),
  call(
    'evaluateCaptions',
    { sizes: [2, 4, 40], unit: 'cases', isHeavy: true },
    { path: captionCases },
    (fovea, { root, path }) => fovea.evaluateCaptions(path, { home: fovea.locateHome(root) }),
    withModels,
  ),
  call(
    'captionSession, captionStatus, sessionCaptions',
    { sizes: [0.1, 0.3, 3], unit: 'min', isHeavy: true },
    inSession,
    async (fovea, { root }) => {
      const home = fovea.locateHome(root);
      const [{ id }] = fovea.listSessions(home).sessions;
      await fovea.captionSession(id, { home });
      return [fovea.captionStatus(id, home), fovea.sessionCaptions(id, home)];
    },
    withModels,
  ),
  call(
    'searchMoments, MomentSearch',
    SESSIONS,
    inSessions,
    (fovea, { root }) => fovea.searchMoments('a dark square', { home: fovea.locateHome(root) }),
    withModels,
  ),
  call('labelVideo', VIDEO, { path: (seconds, inputs) => inputs.film(seconds) }, (fovea, { path }) =>
    fovea.labelVideo(path, { fovDeg: 70 }),
  ),
  call(
    'prepareSet',
    TALKS,
    { path: (seconds, inputs) => inputs.talks(seconds) },
    (fovea, { root, path }) => fovea.prepareSet([path], 'set', { home: fovea.locateHome(root), fovDeg: 90 }),
    withModels,
  ),
  call(
    'predictVideo',
    { ...TALKS, unit: 's of talk' },
    { path: firstTalk },
    (fovea, { root, path }) =>
      fovea.predictVideo(path, { modelsFolder: fovea.locateHome(root).models, fovDeg: 90 }),
    withModels,
  ),
];
