import { SingleBar } from 'cli-progress';
import { oneLine } from '../text/one-line.js';

const QUIET_INTERVAL_MS = 5000;

export interface Progress {
  /** `share` is 0..1. `detail` says what is being worked on. */
  update(share: number, detail?: string): void;
  /** Takes the bar down. Safe to call twice. */
  stop(): void;
}

/** One step follows another, so a new bar takes the last one down. */
let shown: SingleBar | undefined;

/**
 * A progress bar on stderr, with the time left. Nothing shows until the first update.
 * Without a terminal it prints a plain line every few seconds, so that logs stay readable.
 */
export function startProgress(title: string, stream: NodeJS.WriteStream = process.stderr): Progress {
  let startMs: number | undefined;
  let printedMs = -Infinity;
  const lineOf = (share: number, detail: string): string => {
    const left = timeLeft(share, (performance.now() - startMs!) / 1000);
    const drawn = stream.isTTY ? '█'.repeat(Math.round(share * 20)).padEnd(20, '░') : '';
    return [title, drawn, `${Math.floor(share * 100)}%`, left, oneLine(detail)].filter(Boolean).join(' ');
  };
  const bar = new SingleBar({
    stream,
    clearOnComplete: true,
    // The bar would otherwise switch wrapping off, and a killed process would leave it so.
    linewrap: true,
    // A line that wraps could not be drawn over.
    format: (_options, { progress }, { detail }) =>
      lineOf(progress, detail).slice(0, (stream.columns || 80) - 1),
  });
  return {
    update(share, detail = '') {
      const isFirst = startMs === undefined;
      startMs ??= performance.now();
      if (stream.isTTY) {
        if (!isFirst) return bar.update(share, { detail });
        shown?.stop();
        (shown = bar).start(1, share, { detail });
      } else if (performance.now() - printedMs >= QUIET_INTERVAL_MS) {
        printedMs = performance.now();
        stream.write(`${lineOf(share, detail)}\n`);
      }
    },
    stop: () => bar.stop(),
  };
}

/** Empty until there is enough to go by. */
export function timeLeft(share: number, elapsedS: number): string {
  if (share <= 0 || share >= 1 || elapsedS < 1) return '';
  const leftS = Math.ceil((elapsedS * (1 - share)) / share);
  if (leftS < 90) return `(${leftS} s left)`;
  const minutes = Math.round(leftS / 60);
  return minutes < 90 ? `(${minutes} min left)` : `(${(leftS / 3600).toFixed(1)} h left)`;
}
