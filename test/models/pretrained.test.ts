import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { obtainFiles, obtainModel } from '../../src/models/pretrained.js';
import { openSession } from '../../src/models/runtime.js';
import { webFetch } from '../../src/models/web-fetch.js';
import { prepareObjectFinder } from '../../src/vision/finder.js';
import { scratchFolder } from '../support/folders.js';
import { randomCheckpoint } from '../support/safetensors.js';

vi.mock('../../src/models/web-fetch.js', { spy: true });

// A Vision Transformer with no layers: small, and enough to be fetched, converted and run.
const { bytes: WEIGHTS } = randomCheckpoint({
  'vit.embeddings.patch_embeddings.projection.weight': [64, 3, 16, 16],
  'vit.embeddings.patch_embeddings.projection.bias': [64],
  'vit.embeddings.cls_token': [1, 1, 64],
  'vit.embeddings.position_embeddings': [1, 197, 64],
  'vit.layernorm.weight': [64],
  'vit.layernorm.bias': [64],
  'classifier.weight': [2, 64],
  'classifier.bias': [2],
});
const CONFIG = JSON.stringify({ model_type: 'vit', id2label: { 0: 'cat', 1: 'dog' } });
const SOURCE = {
  architecture: 'vit',
  name: 'tiny',
  from: { repository: 'someone/tiny', revision: 'abc' },
} as const;

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close().closeAllConnections();
    vi.unstubAllEnvs();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

/** Serves the model behind a redirect, as the real hub does. `hub.requests` lists each range of weights asked for. */
async function startHub() {
  const hub = { requests: [], weights: WEIGHTS, sendWeights: (response, bytes) => response.end(bytes) };
  const server = createServer(({ url, headers }, response) => {
    if (url === '/someone/tiny/resolve/abc/config.json') return response.end(CONFIG);
    if (url === '/someone/tiny/resolve/abc/model.safetensors')
      return response.writeHead(302, { location: '/blob' }).end();
    if (url !== '/blob') return response.writeHead(404).end();
    const from = Number(/\d+/.exec(headers.range ?? '0'));
    hub.requests.push(from);
    response.writeHead(from > 0 ? 206 : 200, { 'content-length': hub.weights.length - from });
    hub.sendWeights(response, hub.weights.subarray(from));
  });
  for (const name of ['http_proxy', 'HTTP_PROXY', 'no_proxy', 'NO_PROXY']) vi.stubEnv(name, undefined);
  vi.stubEnv('HF_ENDPOINT', `${await listen(server)}/`);
  return hub;
}

const obtain = (modelsFolder, options = {}, source: Parameters<typeof obtainModel>[0] = SOURCE) =>
  obtainModel(source, { modelsFolder, ...options });

test('a model is downloaded once, however many ask at once, and it runs', async () => {
  const [hub, folder, onProgress] = [await startHub(), scratchFolder(), vi.fn()];
  const [model] = await Promise.all([1, 2, 3].map(() => obtain(folder, { onProgress })));
  await obtain(folder);
  expect(hub.requests).toEqual([0]);
  expect(onProgress).toHaveBeenLastCalledWith({
    name: 'someone/tiny',
    doneBytes: WEIGHTS.length,
    totalBytes: WEIGHTS.length,
  });
  expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
    'tiny',
    join('tiny', 'config.json'),
    join('tiny', 'fovea-1.onnx'),
  ]);
  expect(model.classNames).toEqual(['cat', 'dog']);
  const pixels = { data: new Float32Array(3 * 224 * 224), dims: [1, 3, 224, 224] };
  const { classes } = await (await openSession(model.onnxPath)).run({ pixels });
  expect(classes.data[0] + classes.data[1]).toBeCloseTo(1);
});

test('a broken download says so, and the next run goes on from what was kept', async () => {
  const [hub, folder] = [await startHub(), scratchFolder()];
  const sendAll = hub.sendWeights;
  hub.sendWeights = async (response, bytes) => {
    response.write(bytes.subarray(0, 5000));
    await vi.waitFor(
      () => expect(statSync(join(folder, 'tiny', 'model.safetensors.part')).size).toBe(5000),
      60_000,
    );
    response.destroy();
  };
  await expect(obtain(folder)).rejects.toThrow(/Could not download someone\/tiny from 127.0.0.1/);
  hub.sendWeights = sendAll;
  await obtain(folder);
  expect(hub.requests).toEqual([0, 5000]);
});

test.runIf(existsSync('/dev/full'))('a full disk is not blamed on the network', async () => {
  await startHub();
  const folder = scratchFolder();
  mkdirSync(join(folder, 'tiny'));
  symlinkSync('/dev/full', join(folder, 'tiny', 'config.json.part'));
  await expect(obtain(folder)).rejects.toThrow(/^Cannot write .*the disk is full/);
});

test('a download can be stopped', async () => {
  const [hub, stop] = [await startHub(), new AbortController()];
  hub.sendWeights = () => stop.abort();
  await expect(obtain(scratchFolder(), { signal: stop.signal })).rejects.toThrow(/aborted/);
});

test("a page served in the weights' place is not kept", async () => {
  const [hub, folder] = [await startHub(), scratchFolder()];
  hub.weights = Buffer.from('<html>Please log in</html>');
  await expect(obtain(folder)).rejects.toThrow(/not a safetensors file/);
  expect(readdirSync(join(folder, 'tiny'))).toEqual(['config.json']);
});

test('downloads by the route that obeys the proxy variables', async () => {
  await startHub();
  await obtainFiles(SOURCE, ['config.json'], { modelsFolder: scratchFolder() });
  expect(vi.mocked(webFetch).mock.lastCall[0]).toBe(
    `${process.env.HF_ENDPOINT}someone/tiny/resolve/abc/config.json`,
  );
});

test('a folder needs no hub, and is left as it was', async () => {
  const [hub, folder] = [await startHub(), scratchFolder()];
  writeFileSync(join(folder, 'config.json'), CONFIG);
  writeFileSync(join(folder, 'model.safetensors'), WEIGHTS);
  await obtain(scratchFolder(), {}, { ...SOURCE, from: { folder } });
  expect([hub.requests, readdirSync(folder)]).toEqual([[], ['config.json', 'model.safetensors']]);
  await expect(
    obtain(scratchFolder(), {}, { ...SOURCE, architecture: 'detr', from: { folder } }),
  ).rejects.toThrow(/type vit. Fovea needs detr/);
});

test('when the default detector cannot be had, the message names the ways out', async () => {
  await startHub();
  await expect(prepareObjectFinder({ modelsFolder: scratchFolder() })).rejects.toThrow(
    /Could not download facebook\/detr-resnet-50 .*404.*--detector motion/,
  );
});
