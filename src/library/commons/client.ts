// HTTP as Wikimedia asks for it: one request at a time, a User-Agent with a contact, and patience when told to wait.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { webFetch } from '../../models/web-fetch.js';

const ATTEMPTS = 5;
const LONGEST_WAIT_S = 120;
const MOST_REDIRECTS = 5;
const API_TIMEOUT_MS = 60_000;

export class CommonsClient {
  private readonly api: URL;
  private readonly userAgent: string;

  constructor(api: string, contact?: string) {
    this.api = new URL(api);
    const { name, version } = JSON.parse(
      readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'),
    );

    this.userAgent = `fovea/${version} (${contact ?? name}) node/${process.versions.node}`;
  }

  /** One reply of the Action API, whose errors come with status 200. */
  async query(parameters: Record<string, string | number>): Promise<unknown> {
    const url = new URL(this.api);
    for (const [name, value] of Object.entries(parameters)) url.searchParams.set(name, String(value));
    for (let attempt = 1; ; attempt++) {
      const response = await this.get(url, () => AbortSignal.timeout(API_TIMEOUT_MS));
      const reply = (await response.json().catch(() => null)) as {
        error?: { code: string; info: string };
      } | null;
      if (!reply) throw new Error(`${url.host} did not answer with JSON`);
      if (!reply.error) return reply;
      const { code, info } = reply.error;
      if (!['maxlag', 'ratelimited'].includes(code) || attempt === ATTEMPTS) {
        throw new Error(`${url.host} answered ${code}: ${info}`);
      }
      await pause(response, attempt);
    }
  }

  /** A successful response. `signal` is called for each attempt. */
  async get(url: URL, signal?: () => AbortSignal): Promise<Response> {
    for (let attempt = 1, redirects = 0; ;) {
      if (!isTrusted(url, this.api)) throw new Error(`${url.origin} is not a server of this wiki`);
      const headers = { 'User-Agent': this.userAgent };
      const response = await webFetch(url, { headers, redirect: 'manual', signal: signal?.() }).catch(
        (error: Error) => {
          throw new Error(`cannot reach ${url.host} (${((error.cause ?? error) as Error).message})`);
        },
      );
      if (response.ok) return response;
      await response.body?.cancel();
      const location = response.headers.get('location');
      if (location && redirects++ < MOST_REDIRECTS) url = new URL(location, url);
      else if ([429, 502, 503, 504].includes(response.status) && attempt < ATTEMPTS)
        await pause(response, attempt++);
      else throw new Error(`${url.host} answered HTTP ${response.status}`);
    }
  }
}

/** Addresses come from the reply, so they may name only the API's own host, or Wikimedia's over HTTPS. */
export function isTrusted(url: URL, api: URL): boolean {
  const isWikimedia = ({ protocol, hostname }: URL): boolean =>
    protocol === 'https:' && hostname.endsWith('.wikimedia.org');
  return (
    (url.protocol === api.protocol && url.hostname === api.hostname) || (isWikimedia(api) && isWikimedia(url))
  );
}

async function pause({ headers, url }: Response, attempt: number): Promise<void> {
  const told = headers.get('retry-after') ?? '';
  const toldS = /^\d+$/.test(told) ? Number(told) : (Date.parse(told) - Date.now()) / 1000;
  const waitS = Number.isNaN(toldS) ? 2 ** (attempt - 1) : Math.max(0, toldS);
  if (waitS > LONGEST_WAIT_S) {
    throw new Error(`${new URL(url).host} asks for a pause of ${Math.ceil(waitS / 60)} min; try again then`);
  }
  await sleep(waitS * 1000);
}
