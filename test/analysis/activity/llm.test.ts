import { once } from 'node:events';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { inspect } from 'node:util';
import fc from 'fast-check';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { renderWindow } from '../../../src/analysis/activity/draw.js';
import { readAnswer } from '../../../src/analysis/activity/llm/answer.js';
import { askModel, usageOf } from '../../../src/analysis/activity/llm/ask.js';
import { describeClasses, readClasses } from '../../../src/analysis/activity/llm/classes.js';
import { Endpoint } from '../../../src/analysis/activity/llm/endpoint.js';
import { casesOf } from '../../../src/analysis/activity/llm/examples.js';
import { runExperiment } from '../../../src/analysis/activity/llm/experiment.js';
import { keyFor } from '../../../src/cli/activity-llm.js';
import { isLoopback } from '../../../src/models/web-fetch.js';
import { completion, saying, startChatServer } from '../../support/chat-server.js';
import { scratchFolder } from '../../support/folders.js';
import { simulatedPeople, stays, windowOf } from './gaze.js';

const KEY = 'made-up-key-0123456789';
const TASKS = ['read', 'play', 'watch'];
const classes = describeClasses(TASKS);
const recordings = simulatedPeople([1, 2, 3], TASKS);
const windows = recordings[0].track.windows();
const fault = (status, error = {}, headers = {}) => ({
  status,
  headers: { 'retry-after-ms': '1', ...headers },
  json: { error: { message: 'No', ...error } },
});
afterEach(() => vi.unstubAllEnvs());

async function serve(answer, { models = undefined, ...options } = {}) {
  const server = await startChatServer(answer, { models });
  onTestFinished(server.close);
  const endpoint = new Endpoint({ url: server.url, retries: 0, ...options });
  const ask = (count = 1, more = {}) =>
    askModel(windows.slice(0, count), { endpoint, classes, form: 'text-fixations', ...more });
  return { ...server, endpoint, ask };
}

describe('the prompt', () => {
  it('has the parts of the paper in order, with pictures in high detail and a strict schema', async () => {
    const { ask, requests } = await serve(() => saying('play', 'Why'));
    const labels = await ask(1, {
      form: 'heatmap-raw',
      examples: recordings.slice(3),
      context: 'A 34-inch screen.',
    });
    expect(labels).toMatchObject([
      { startS: 0, endS: 10, activity: 'play', reason: 'Why', tokens: { input: 100, output: 7 } },
    ]);
    const { model, messages, response_format: format, ...rest } = requests[0].body;
    expect([model, rest, messages[0].role]).toEqual(['the-model', {}, 'system']);
    expect(messages[1].content.map(({ text }) => text ?? '[picture]').join('')).toMatch(
      /^## Instruction.*## Activities.*- read: Reading text.*## Context\nEach case is 10 s of gaze at about 30 Hz.*34-inch.*## Examples(\s+An example of \w+:\[picture\]){3}\s+## Question.*\[picture\]$/s,
    );
    expect(messages[1].content.at(-1).image_url).toEqual({
      url: `data:image/png;base64,${renderWindow(windows[0], 'heatmap-raw').toString('base64')}`,
      detail: 'high',
    });
    expect(format.json_schema).toMatchObject({
      strict: true,
      schema: { required: ['predicted_activity', 'reason'] },
    });
    expect(format.json_schema.schema.properties.predicted_activity.enum.toSorted()).toEqual(TASKS.toSorted());
  });

  it('shuffles classes and examples for each query, and takes the examples from one person', async () => {
    const { ask, requests } = await serve(() => saying('read'));
    await ask(6, { examples: recordings.slice(3) });
    const known = new Map(
      casesOf(recordings, 10).map((one) => [String(renderWindow(one.window, 'text-fixations')), one]),
    );
    const prompts = requests.map(({ body }) => body.messages[1].content);
    for (const order of [/^- \w+/gm, /example of \w+/g])
      expect(new Set(prompts.map((text) => text.match(order).join())).size).toBeGreaterThan(2);
    for (const text of prompts) {
      const examples = [...text.matchAll(/example of (\w+):\n(.*)/g)];
      expect(examples.map(([, , gaze]) => known.get(gaze).activity)).toEqual(
        examples.map(([, name]) => name),
      );
      expect(new Set(examples.map(([, , gaze]) => known.get(gaze).person)).size).toBe(1);
    }
  });

  it('is not sent for a window without enough gaze', async () => {
    const { endpoint, requests } = await serve(() => saying('read'));
    const labels = await askModel([windowOf(stays([[0.5, 0.5, 3]]))], {
      endpoint,
      classes,
      form: 'text-raw',
    });
    expect([labels[0].activity, labels[0].outcome, requests]).toEqual(['unknown', 'not-asked', []]);
  });

  it("takes users' classes from a table as a spreadsheet saves it", async () => {
    const path = join(scratchFolder(), 'classes.csv');
    writeFileSync(
      path,
      'My classes\r\n\r\nDescription;Activity\r\n"Code; with\r\njumps"; Débogage \r\n;read\r\n',
    );
    expect(await readClasses(path)).toEqual([
      { name: 'Débogage', description: 'Code; with jumps' },
      { name: 'read', description: '' },
    ]);
    writeFileSync(path, 'activity,description\nread,a\nRead,b\n');
    await expect(readClasses(path)).rejects.toThrow(/"read" twice/);
  });
});

describe('an answer', () => {
  const read = (text) => readAnswer({ text, refusal: null, tokens: null }, classes);

  it.each([
    ['Sure!\n```json\n{"reason": "a \\"b\\"", "predicted_activity": " READ "}\n```', 'read', 'a "b"'],
    [
      '<think>{"predicted_activity": "read"}</think>{"predicted_activity": "play", "reason": "cut sho',
      'play',
      'cut sho',
    ],
    ['Watch.', 'watch', 'The model gave no reason.'],
    [
      '{"predicted_activity": "not read", "reason": "x"}',
      'unknown',
      'The model\'s answer is not one of the classes: "not read"',
    ],
    ['{"predicted_activity": "read", "reason": "\\u001b[2Jx"}', 'read', '[2Jx'],
    ['', 'unknown', "The model's answer was empty."],
  ])('is read from %j', (text, activity, reason) => expect(read(text)).toMatchObject({ activity, reason }));

  it('is a class or "unknown", whatever it holds', () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('"predicted_activity":"', '"reason":"', 'read"', '\\', '\\u12'),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) =>
        [...TASKS, 'unknown'].includes(read(pieces.join('')).activity),
      ),
    );
  });
});

describe('faults', () => {
  it('waits as long as a rate limit asks, and tries again after a server error', async () => {
    const { ask, requests } = await serve(
      (_, number) => [fault(429, {}, { 'retry-after-ms': '200' }), fault(503), saying('read')][number - 1],
      { retries: 2 },
    );
    expect(await ask()).toMatchObject([{ activity: 'read' }]);
    expect(requests[1].atMs - requests[0].atMs).toBeGreaterThan(190);
  });

  it('does not wait for an hour', async () => {
    const { ask, requests } = await serve(
      () => fault(429, {}, { 'retry-after-ms': '', 'retry-after': '3600' }),
      { retries: 2 },
    );
    expect([await ask(), requests.length]).toMatchObject([
      [{ outcome: 'failed', reason: expect.stringContaining('429') }],
      1,
    ]);
  });

  it('gives up on silence, also in the middle of an answer', async () => {
    const { ask } = await serve((_, number, response) => void (number === 2 && response.write('{')), {
      timeoutS: 0.2,
      model: 'm',
    });
    expect((await ask(2)).map(({ reason }) => reason)).toEqual(
      Array(2).fill(expect.stringContaining('did not answer within 0.2 s')),
    );
  });

  it('reports refusals, answers outside the classes and junk, and goes on', async () => {
    const answers = [
      completion({ content: null, refusal: 'I will not.' }),
      fault(400, { code: 'content_filter' }),
      saying('cooking'),
      { json: { hello: 1 } },
      completion({ content: 'x'.repeat(10) }, { finish_reason: 'content_filter' }),
      saying('play', 'x', { usage: null }),
    ];
    const labels = await (await serve((_, number) => answers[number - 1])).ask(6);
    expect(labels.map(({ outcome }) => outcome)).toEqual([
      'refused',
      'refused',
      'invalid',
      'failed',
      'refused',
      'answered',
    ]);
    expect(labels[0]).toMatchObject({ activity: 'unknown', reason: 'The model refused: I will not.' });
    expect(usageOf(labels)).toMatchObject({ answers: 5, inputTokens: null });
  });

  it('does without a schema where the server has none', async () => {
    const { ask, requests } = await serve((body) =>
      body.response_format ? fault(400, { message: 'response_format is not supported' }) : saying('read'),
    );
    expect([(await ask(2)).map(({ activity }) => activity), requests.length]).toEqual([['read', 'read'], 3]);
  });

  it('stops at once at a fault that will not pass', async () => {
    const { ask, requests } = await serve(() => fault(404));
    await expect(ask(5)).rejects.toThrow(/404 No. Check the model/);
    expect(requests).toHaveLength(1);
    await expect((await serve(() => saying('x'.repeat(5e6)))).ask()).rejects.toThrow(/over 4 MB/);
    await expect((await serve(() => saying('read'), { models: ['a', 'b'] })).ask()).rejects.toThrow(
      /a, b. Choose one/,
    );
  });

  it('asks again for the model of a server that was down', async () => {
    const models = [];
    const { ask } = await serve(() => saying('read'), { models });
    await expect(ask()).rejects.toThrow('lists 0 models');
    models.push('loaded');
    expect(await ask()).toMatchObject([{ activity: 'read' }]);
  });

  it('stops after three in a row, and resumes from the cache', async () => {
    let isDown = true;
    const { ask, requests } = await serve((_, number) =>
      isDown && number > 2 ? fault(500) : saying('read'),
    );
    const cacheFolder = scratchFolder();
    await expect(ask(6, { cacheFolder })).rejects.toThrow(/500.*run again to resume/);
    expect(requests).toHaveLength(5);
    isDown = false;
    expect(usageOf(await ask(6, { cacheFolder, jobs: 3 }))).toEqual({
      answers: 6,
      cachedAnswers: 2,
      inputTokens: 600,
      outputTokens: 42,
    });
    expect(usageOf(await ask(1, { cacheFolder, context: 'Another.' })).cachedAnswers).toBe(0);

    const rewrite = (text) =>
      readdirSync(cacheFolder).forEach((name) => writeFileSync(join(cacheFolder, name), text));
    rewrite('{"vers');
    expect(await ask(1, { cacheFolder })).toMatchObject([{ activity: 'read', isCached: false }]);
    rewrite('{"version": 2}');
    await expect(ask(1, { cacheFolder })).rejects.toThrow(/a newer Fovea/);
  });
});

describe('a proxy', () => {
  const useProxy = (url) => {
    for (const name of ['http_proxy', 'HTTP_PROXY', 'https_proxy', 'HTTPS_PROXY']) vi.stubEnv(name, url);
    for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  };
  const askAt = (url) =>
    askModel(windows.slice(0, 1), { endpoint: new Endpoint({ url, retries: 0 }), classes, form: 'text-raw' });

  it('carries requests to another machine, and never those to this one', async () => {
    const { url } = await serve(() => saying('read'));
    const tunnels = new Set();
    const proxy = createServer().on('connect', (request, socket) => {
      tunnels.add(request.url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      pipeline(socket, connect(Number(new URL(url).port), '127.0.0.1'), socket, () => {});
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    useProxy(`http://127.0.0.1:${proxy.address()['port']}`);
    for (const address of [url, 'http://model.invalid:8080/v1'])
      expect(await askAt(address)).toMatchObject([{ activity: 'read' }]);
    expect([...tunnels]).toEqual(['model.invalid:8080']);

    useProxy('http://me:secret@');
    expect(await askAt(url)).toMatchObject([{ activity: 'read' }]);
    await expect(askAt('http://model.invalid:8080/v1')).rejects.toThrow(/^(?!.*secret).*HTTPS_PROXY must be/);
  });

  it('knows this machine however it is spelled', () => {
    const own = ['LOCALHOST', 'a.localhost', '127.1', '127.8.0.2', '0.0.0.0', '[::1]', '[::ffff:127.0.0.1]'];
    const hosts = [...own, 'localhost.invalid', '127.0.0.1.invalid', 'notlocalhost'];
    expect(hosts.filter((host) => isLoopback(`http://${host}:80/v1`))).toEqual(own);
  });
});

describe('the key', () => {
  it("is OpenAI's only for OpenAI, unless it is named", () => {
    const environment = { OPENAI_API_KEY: KEY, OTHER: 'other' };
    const hosts = [
      'https://api.openai.com/v1',
      'http://api.openai.com/v1',
      'https://api.openai.com.example/v1',
      'http://127.0.0.1/v1',
    ];
    expect(hosts.map((url) => keyFor(url, undefined, environment))).toEqual([
      KEY,
      undefined,
      undefined,
      undefined,
    ]);
    expect(keyFor(hosts[3], 'OTHER', environment)).toBe('other');
    expect(() => keyFor(hosts[3], KEY, environment)).toThrow(/^(?!.*made-up).*not the key/);
  });

  it('is never taken from the environment by the client', async () => {
    for (const name of ['API_KEY', 'ADMIN_KEY', 'ORG_ID', 'PROJECT_ID']) vi.stubEnv(`OPENAI_${name}`, KEY);
    vi.stubEnv('OPENAI_CUSTOM_HEADERS', `x-secret: ${KEY}`);
    const { ask, requests } = await serve(() => saying('read'));
    await ask();
    expect(JSON.stringify(requests)).not.toMatch(/made-up|authorization/);
  });

  it('reaches no error, label or cache, even if the server repeats it', async () => {
    const { ask, requests, endpoint } = await serve(
      (_, number) => (number === 1 ? saying('read', KEY) : fault(401, { message: `Bad key ${KEY}` })),
      { key: KEY },
    );
    const cacheFolder = scratchFolder();
    const results = [await ask(1, { cacheFolder }), await ask().catch((error) => error), endpoint];
    expect(requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
    expect(results[1].message).toContain('401 Bad key [key]');
    expect(
      inspect(results, { depth: null }) + readFileSync(join(cacheFolder, readdirSync(cacheFolder)[0])),
    ).not.toContain(KEY);
    for (const url of [`http://me:${KEY}@127.0.0.1/v1`, `http://127.0.0.1/v1?key=${KEY}`, KEY])
      expect(() => new Endpoint({ url })).toThrow(/^(?!.*made-up)The endpoint/);
  });

  it('follows no redirect', async () => {
    const other = await serve(() => saying('read'));
    const { ask } = await serve(
      () => ({ status: 307, headers: { location: `${other.url}/chat/completions` } }),
      { key: KEY },
    );
    await expect(ask()).rejects.toThrow(/redirects elsewhere/);
    expect(other.requests).toEqual([]);
  });
});

it('runs the experiment with equal cases for each class and condition, and none from an example person', async () => {
  const cases = casesOf(recordings, 10).map((one) => ({ ...one, guess: 'read' }));
  const known = new Map(cases.map((one) => [String(renderWindow(one.window, 'text-raw')), one]));
  const shownIn = ({ messages }) => messages[1].content.split('\n').flatMap((line) => known.get(line) ?? []);
  // Right with examples; without them, right only about reading.
  const { endpoint, requests } = await serve((body) => {
    const shown = shownIn(body);
    return saying(shown.length > 1 || shown[0].activity === 'read' ? shown.at(-1).activity : 'cooking');
  });
  const { examplePeople, conditions } = await runExperiment(recordings, [{ windowS: 10, cases }], {
    endpoint,
    forms: ['text-raw'],
    cases: 4,
  });
  expect(conditions).toMatchObject([
    {
      shots: 0,
      windows: 12,
      accuracy: 1 / 3,
      invalid: 8,
      localAccuracy: 1 / 3,
      inputTokens: 1200,
      confusion: { play: { unknown: 4 } },
    },
    { shots: 1, windows: 12, accuracy: 1, invalid: 0 },
  ]);
  const shown = requests.map(({ body }) => shownIn(body));
  const asked = shown.map((all) => all.at(-1));
  expect(asked.slice(12).every((one, at) => one === asked[at])).toBe(true);
  expect([...new Set(shown.flatMap((all) => all.slice(0, -1)).map(({ person }) => person))]).toEqual(
    examplePeople,
  );
  expect(asked.map(({ person }) => person)).not.toContain(examplePeople[0]);
});
