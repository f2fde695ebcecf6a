// Where many people watched the same film from its start, a network can learn what happens at each moment
// of it. That memory misleads on any other film, so it is shown its place only in a film that it knows.
// Films are told apart by their light alone.
import { STEPS_PER_S } from '../gaze/step.js';
import { logLight } from '../interest/forecast-history.js';
import type { Viewing } from './viewing.js';

const SPAN_STEPS = 5 * STEPS_PER_S;
const MIN_SPANS = 4;
/** Two showings of one film differ in log light by less than this, on average. */
const TOLERANCE = 0.05;
const MIN_VIEWERS = 4;
const MAX_FILMS = 64;

/** The mean log light of each 5 s. */
export type Film = number[];

export interface FilmPlace {
  /** The film's position in the model's list. */
  film: number;
  step: number;
}

/** The films that enough of these viewers saw. */
export function sharedFilms(viewings: readonly Viewing[]): Film[] {
  const seen: { film: Film; viewers: Set<string> }[] = [];
  for (const viewing of viewings) {
    const film = filmOf(viewing);
    if (film.length < MIN_SPANS) continue;
    const same = seen.find((other) => isSame(other.film, film));
    if (same) same.viewers.add(viewing.viewer);
    else seen.push({ film, viewers: new Set([viewing.viewer]) });
  }
  return seen
    .filter(({ viewers }) => viewers.size >= MIN_VIEWERS)
    .slice(0, MAX_FILMS)
    .map(({ film }) => film);
}

/** Gives the place in a known film for each step of a viewing, or null. */
export function placesIn(films: readonly Film[], viewing: Viewing): (step: number) => FilmPlace | null {
  const own = films.length > 0 ? filmOf(viewing) : [];
  const film = films.findIndex((known) => isSame(known, own));
  return (step) => (film >= 0 && step < (films[film]!.length + 1) * SPAN_STEPS ? { film, step } : null);
}

function filmOf({ light }: Viewing): Film {
  return Array.from({ length: Math.floor((light?.length ?? 0) / SPAN_STEPS) }, (_, span) => {
    const known = light!.subarray(span * SPAN_STEPS, (span + 1) * SPAN_STEPS).filter((value) => value >= 0);
    const sum = known.reduce((total, value) => total + logLight(value), 0);
    return Math.round((100 * sum) / Math.max(1, known.length)) / 100;
  });
}

function isSame(a: Film, b: Film): boolean {
  const spans = Math.min(a.length, b.length);
  let difference = 0;
  for (let span = 0; span < spans; span++) difference += Math.abs(a[span]! - b[span]!);
  return spans >= MIN_SPANS && difference < TOLERANCE * spans;
}
