import { creditLine } from '../../fvid/credit.js';
import type { Moment } from '../../engine/messages.js';
import type { TrackedObject } from '../../fvid/footage.js';
import type { Point } from '../../gaze/sample.js';
import type { HoldReason, Position, SessionState } from '../../server/messages.js';
import { boxElement, find, make, place } from '../dom.js';

const GAZE_LASTS_MS = 500;
const HOLD_TEXTS: Record<HoldReason, string> = {
  paused: 'The viewer has paused.',
  hidden: "The viewer's page is hidden, so the stream is paused. Give it a window of its own.",
  waiting: 'Waiting for the picture.',
  'set-up': 'Set-up is on screen.',
  rating: 'The viewer is answering questions.',
  gone: "The viewer's page is closed.",
};

/** What is drawn over the mirrored picture. */
export class PicturePanel {
  private gazeTimer = 0;
  private likeliestNext: TrackedObject | null = null;

  constructor(station: string) {
    document.querySelector('iframe')!.src =
      `/dashboard/mirror?${new URLSearchParams({ station }).toString()}`;
  }

  showLikeliestNext(object: TrackedObject | null): void {
    this.likeliestNext = object;
  }

  showSession(session: SessionState | null): void {
    const text = session
      ? session.held && HOLD_TEXTS[session.held]
      : "Nobody is watching. Open the viewer's page and start.";
    find('held').hidden = !text;
    find('held').textContent = text;
  }

  clear(): void {
    for (const id of ['objects', 'now-playing', 'looking', 'credit']) find(id).replaceChildren();
  }

  showPosition({ title, topic, credit, objects }: Position): void {
    find('now-playing').textContent = `${topic} · ${title}`;
    find('credit').textContent = credit && creditLine(credit);
    find('objects').replaceChildren(
      ...objects.map(({ label, trackId, ...box }) =>
        boxElement(
          make('div', {}, trackId === this.likeliestNext?.trackId ? `${label} · likely next` : label),
          box,
        ),
      ),
    );
  }

  showGaze({ x, y }: Point): void {
    place(find('gaze'), { left: x, top: y }).hidden = false;
    clearTimeout(this.gazeTimer);
    this.gazeTimer = window.setTimeout(() => (find('gaze').hidden = true), GAZE_LASTS_MS);
  }

  showMoment({ eyes, lookedAt }: Moment): void {
    const movement = eyes.movement === 'lost' ? 'No gaze' : `Eyes: ${eyes.movement}`;
    find('looking').textContent = lookedAt ? `${movement}, on ${lookedAt.label}` : movement;
  }
}
