// A lead-in is a few seconds of a video, made cheaply, to be played until the whole is ready.
import { basename } from 'node:path';
import type { Span } from '../media/pictures.js';
import type { Intake, Pending } from './intake.js';
import type { Offers } from './offers.js';
import { isFvidPath } from './scan.js';
import { clipsOf } from './summary.js';
import type { Wishes } from './wishes.js';
import type { Worker } from './worker.js';

export const LEAD_IN_HEIGHT = 540;
/** Where in a video each of its lead-ins starts, as a share of its length. */
const PLACES = [0, 0.5, 0.25, 0.75, 0.125, 0.625];
const DURATION_S = { first: 4, later: 10 };
const ENOUGH_S = 60;
const MOST_FILES = 12;
/** Less than this is ingested whole about as soon as a lead-in could be. */
const QUICK = { durationS: 25, pixels: 1280 * 720 };

export interface LeadInRequest {
  place: number;
  durationS: number;
  /** The whole waits for a model to download, load and run, so even a small video needs one. */
  evenIfQuick: boolean;
}

/** Makes lead-ins until there is enough to play. `cheap` says how; a failure is left for the whole to report. */
export async function makeLeadIns(
  files: Pending[],
  { catalogue, folder, signal, wishes }: Intake,
  { worker, offers, cheap }: { worker: Worker; offers: Offers; cheap: Wishes },
): Promise<void> {
  const videos = new Set(files.filter(({ path }) => !isFvidPath(path)).slice(0, MOST_FILES));
  for (const place of PLACES) {
    for (const file of videos) {
      if (offers.playableS > 0) await worker.lowerPriority();
      if (offers.playableS >= ENOUGH_S || signal.aborted) return;
      const { path, topic, credit } = file;
      const durationS = offers.playableS > 0 ? DURATION_S.later : DURATION_S.first;
      const outcome = await worker.run({
        conversion: {
          path,
          origin: { name: basename(path), sha256: null, topic },
          recipe: cheap.recipe,
          credit,
        },
        folder,
        finder: cheap.finder,
        leadIn: { place, durationS, evenIfQuick: wishes.recipe.finder !== cheap.recipe.finder },
      });
      if (outcome.type === 'published')
        offers.addLeadIn(path, clipsOf(catalogue.addFootage(outcome.hash), file));
      // A video that opens on black may still give one from further on.
      else if (outcome.type === 'needless' || outcome.blame !== 'video') videos.delete(file);
    }
  }
}

/** Null when this lead-in is not worth making. */
export function leadInSpan(
  { place, durationS, evenIfQuick }: LeadInRequest,
  video: { durationS: number | null; pixels: number },
): Span | null {
  const videoS = video.durationS ?? Infinity;
  const isQuick = videoS * Math.max(1, video.pixels / QUICK.pixels) <= QUICK.durationS;
  if (isQuick && !evenIfQuick) return null;
  if (place === 0) return { fromS: 0, durationS };
  // In a short video it would overlap the others.
  return Number.isFinite(videoS) && videoS >= 8 * durationS ? { fromS: place * videoS, durationS } : null;
}
