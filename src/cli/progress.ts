import { SingleBar } from 'cli-progress';

const QUIET_INTERVAL_MS = 5000;

export interface Progress {
  /** `share` is 0..1. `detail` says what is being worked on. */
  update(share: number, detail?: string): void;
  /** Takes the bar down. Safe to call twice. */
  stop(): void;
}

/**
 * A progress bar on stderr, with the time left. Nothing shows until the first update.
 * Without a terminal it prints a plain line every few seconds, so that logs stay readable.
 */
export function startProgress(title: string, stream: NodeJS.WritableStream = process.stderr): Progress {
  let startMs: number | null = null;
  const bar = new SingleBar({
    stream,
    noTTYOutput: true,
    notTTYSchedule: QUIET_INTERVAL_MS,
    clearOnComplete: true,
    // The bar would otherwise switch wrapping off, and a killed process would leave it so.
    linewrap: true,
    format: (_options, { progress }, { detail }) => {
      const left = timeLeft(progress, (performance.now() - (startMs ?? 0)) / 1000);
      const drawn = 'isTTY' in stream ? '█'.repeat(Math.round(progress * 20)).padEnd(20, '░') : '';
      return [title, drawn, `${Math.floor(progress * 100)}%`, left, detail].filter(Boolean).join(' ');
    },
  });
  return {
    update(share, detail = '') {
      if (startMs === null) {
        startMs = performance.now();
        bar.start(1, share, { detail });
      }
      bar.update(share, { detail });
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
