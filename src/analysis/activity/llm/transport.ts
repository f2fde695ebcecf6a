import { webFetch } from '../../../models/web-fetch.js';

const MOST_ANSWER_BYTES = 4e6;
const LONGEST_WAIT_S = 120;

/**
 * The client's way out. Only these headers leave, whatever the client found in the environment for OpenAI, and no
 * redirect is followed. The body is read here, so that the client's time limit covers it too.
 */
export function guardedFetch(key: string | undefined): typeof fetch {
  const headers = {
    accept: 'application/json',
    'content-type': 'application/json',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return async (url, init) => {
    const response = await webFetch(String(url), { ...init, headers, redirect: 'manual' });
    const { status } = response;
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      if ((size += chunk.length) > MOST_ANSWER_BYTES) return refusal('its answer is over 4 MB');
      chunks.push(chunk);
    }
    if (status >= 300 && status < 400)
      return refusal('it redirects elsewhere, which Fovea does not follow. Name the final address');
    const passed = new Headers(response.headers);
    // The client would wait for as long as it is told to.
    if (askedWaitS(passed) > LONGEST_WAIT_S) passed.set('x-should-retry', 'false');
    return new Response(size > 0 ? Buffer.concat(chunks) : null, { status, headers: passed });
  };
}

function refusal(message: string): Response {
  return Response.json({ error: { message, code: 'fovea' } }, { status: 421 });
}

function askedWaitS(headers: Headers): number {
  const asked = headers.get('retry-after') ?? '';
  return (
    Number(headers.get('retry-after-ms')) / 1000 || Number(asked) || (Date.parse(asked) - Date.now()) / 1000
  );
}
