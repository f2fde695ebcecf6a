import type { Dispatcher } from 'undici';

const LOOPBACK = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f[\da-f]{2}:[\da-f]+\])$/;
const PROXY_VARIABLES = ['http_proxy', 'https_proxy', 'no_proxy'].flatMap((name) => [
  name,
  name.toUpperCase(),
]);

let dispatcher: Dispatcher | undefined;
let proxied: { settings: string; agent: Dispatcher } | undefined;

/** `fetch` that obeys HTTP_PROXY, HTTPS_PROXY and NO_PROXY, but always reaches this machine directly. */
export async function webFetch(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const { Agent, EnvHttpProxyAgent, fetch } = await import('undici');
  // Chosen for each request, since a redirect may lead to or from this machine.
  dispatcher ??= new Agent().compose(
    (direct) => (request, handler) =>
      isLoopback(request.origin!)
        ? direct(request, handler)
        : proxyAgent(EnvHttpProxyAgent).dispatch(request, handler),
  );
  // Node's own types describe another release of undici.
  return fetch(url, { ...(init as object), dispatcher }) as unknown as Promise<Response>;
}

export function isLoopback(url: string | URL): boolean {
  return LOOPBACK.test(new URL(url).hostname);
}

function proxyAgent(ProxyAgent: new () => Dispatcher): Dispatcher {
  const settings = JSON.stringify(PROXY_VARIABLES.map((name) => process.env[name]));
  if (proxied?.settings === settings) return proxied.agent;
  // undici 6 calls it experimental, on stderr, where users expect only progress.
  const { emitWarning } = process;
  process.emitWarning = () => {};
  try {
    proxied = { settings, agent: new ProxyAgent() };
    return proxied.agent;
  } catch {
    // Its own error would repeat the address, with any password in it.
    throw new Error('HTTP_PROXY and HTTPS_PROXY must be addresses such as http://proxy:3128');
  } finally {
    process.emitWarning = emitWarning;
  }
}
