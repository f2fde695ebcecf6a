import { find } from './dom.js';

const NEWS_LASTS_MS = 6000;
let newsTimer = 0;

/** GETs a route under /api/, or POSTs `body` to it. A failure throws the server's own words. */
export async function request(path: string, body?: unknown, signal?: AbortSignal): Promise<Response> {
  const post = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  };
  const response = await fetch(`/api/${path}`, { signal, ...(body === undefined ? {} : post) }).catch(
    (error: unknown) => {
      throw signal?.aborted ? error : new Error('Fovea is not running. Start it with "fovea play".');
    },
  );
  if (!response.ok) throw new Error(failureIn(await response.text()));
  return response;
}

export async function api<Answer>(path: string, body?: unknown, signal?: AbortSignal): Promise<Answer> {
  return (await request(path, body, signal)).json();
}

/** The access check answers in plain text, and the routes in JSON. */
export function failureIn(answer: string): string {
  return answer.startsWith('{') ? JSON.parse(answer).error : answer;
}

/** Shows a line in the page's `#notice`, until the next one or a click on it. News also goes by itself. */
export function tell(line: string, kind: 'news' | 'lasting' | 'failure' = 'news'): void {
  const notice = find('notice');
  notice.className = kind;
  notice.onclick = () => tell('');
  if (notice.textContent !== line) notice.textContent = line;
  clearTimeout(newsTimer);
  if (line && kind === 'news') newsTimer = window.setTimeout(() => tell(''), NEWS_LASTS_MS);
}

/** Shows a failure, where it would otherwise be lost in the console. */
export function attempt(work: Promise<unknown>): void {
  work.catch((error: Error) => error.name === 'AbortError' || tell(error.message, 'failure'));
}

/** Runs `work` now, and again after each pause while the page is in view. */
export function poll(work: () => Promise<unknown>, pauseMs: number): void {
  let failed = false;
  const round = async (): Promise<void> => {
    try {
      await work();
      if (failed) tell('');
      failed = false;
    } catch (error) {
      failed = true;
      tell((error as Error).message, 'failure');
    }
    // Animation frames stop in a hidden tab.
    setTimeout(() => requestAnimationFrame(() => void round()), pauseMs);
  };
  void round();
}
