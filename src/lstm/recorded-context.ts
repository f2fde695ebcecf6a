import { audienceAround, type AudienceTrace } from './audience.js';
import { type Film, type FilmPlace, placesIn } from './films.js';
import type { Viewing } from './viewing.js';

/** What other people's viewings add to a forecast of a recording. A live forecast gets none of it. */
export interface RecordedContext {
  /** The others' mean response over the 10 s window and the 5 s after it. */
  audience: Float32Array | null;
  place: FilmPlace | null;
}

export const LIVE: RecordedContext = { audience: null, place: null };

/** Gives the context at each step of a viewing. */
export type ContextAt = (index: number) => RecordedContext;

export function contextAlong(
  viewing: Viewing,
  trace: AudienceTrace | null,
  films: readonly Film[],
): ContextAt {
  const placeAt = placesIn(films, viewing);
  return (index) => ({ audience: audienceAround(trace, index), place: placeAt(index) });
}
