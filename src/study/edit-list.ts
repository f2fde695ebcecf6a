// CMX 3600. Reels are "AX", and editors find each file by the comments under its event.

/** The format numbers events with three digits. */
const MOST_EVENTS = 999;
/** Edited sequences start at one hour by custom. */
const RECORD_START_S = 3600;

export interface Edit {
  name: string;
  /** Null if the library no longer knows where the source is. */
  path: string | null;
  /** In the source. */
  fromS: number;
  durationS: number;
}

/** One list for each `MOST_EVENTS` edits, on one timeline. Timecode counts the source's frames from zero. */
export function editLists(title: string, edits: readonly Edit[], fps: number): string[] {
  const timecode = (frame: number): string => timecodeOf(frame, Math.round(fps));
  const startFrame = RECORD_START_S * Math.round(fps);
  let elapsedS = 0;
  const events: string[] = [];
  for (const { name, path, fromS, durationS } of edits) {
    // Rounding the running time, and not each length, keeps a long list from drifting.
    const recordIn = startFrame + Math.round(elapsedS * fps);
    const length = startFrame + Math.round((elapsedS += durationS) * fps) - recordIn;
    if (length === 0) continue;
    const sourceIn = Math.round(fromS * fps);
    const number = String((events.length % MOST_EVENTS) + 1).padStart(3, '0');
    const times = [sourceIn, sourceIn + length, recordIn, recordIn + length].map(timecode).join(' ');
    const comments = [`FROM CLIP NAME: ${name}`, ...(path ? [`SOURCE FILE: ${path}`] : [])];
    events.push(lines(`${number}  AX       AA/V  C        ${times}`, ...comments.map((text) => `* ${text}`)));
  }
  return Array.from({ length: Math.ceil(events.length / MOST_EVENTS) }, (_, list) =>
    [
      lines(`TITLE: ${title}`, 'FCM: NON-DROP FRAME'),
      ...events.slice(list * MOST_EVENTS, (list + 1) * MOST_EVENTS),
    ].join(''),
  );
}

/** A line break in a file's name must not start an event. */
function lines(...texts: string[]): string {
  return [...texts, ''].map((text) => `${text.replace(/[\p{Cc}\p{Zl}\p{Zp}]/gu, ' ')}\r\n`).join('');
}

function timecodeOf(frame: number, base: number): string {
  const seconds = Math.floor(frame / base);
  return [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60, frame % base]
    .map((part) => String(part).padStart(2, '0'))
    .join(':');
}
