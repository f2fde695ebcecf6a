import type { SessionCaptions } from '../server/messages.js';
import { counted } from '../text/counted.js';

export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

const DATES = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function dateAndTime(iso: string): string {
  return DATES.format(new Date(iso));
}

/** A test of whether some texts hold every word of a query, in any case and with or without accents. */
export function matcher(query: string): (...texts: (string | null | undefined)[]) => boolean {
  const fold = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = fold(query).split(/\s+/).filter(Boolean);
  return (...texts) => {
    const all = words.length > 0 ? fold(texts.join(' ')) : '';
    return words.every((word) => all.includes(word));
  };
}

export function captionProgress({ done, planned, queued, running }: SessionCaptions): string {
  if (running && done === 0) return 'Starting. The first run downloads the models, about 600 MB.';
  if (running) return `Captioning: ${done} of ${planned}`;
  if (queued) return 'Waiting to start';
  if (done === 0) return 'None yet. A model can describe what was looked at in each clip.';
  return done < planned! ? `${done} of ${planned} done` : counted(done, 'moment');
}
