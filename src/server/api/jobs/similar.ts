import type { Home } from '../../../files/home.js';
import { openFvid } from '../../../library/fvid-file.js';
import type { ClipDetails } from '../../../library/library.js';
import { fvidPath } from '../../../library/store.js';
import { type Colour, COLOUR_LENGTH, colourDistance, colourOf } from '../../../queue/colour.js';
import { MOVING_OBJECT } from '../../../vision/finder.js';
import type { SimilarClip } from '../../messages.js';
import { listedClips, withLibrary } from './library.js';

const SHOWN = 6;
/** Differences at which two clips count as wholly unlike in that respect. */
const UNLIKE = { colour: 0.3, action: 0.5 };
const WEIGHTS = { subject: 0.4, colour: 0.45, action: 0.15 };
const ALIKE_FROM = 0.75;

/** Each shot's mean colour, by footage. Footage never changes. */
const colours = new Map<string, Colour[]>();

/** The clips most like one, in what they show, in colour and in pace. */
export function similarClips(home: Home, id: string, withDemo: boolean): SimilarClip[] {
  const clips = withLibrary(home, (library) => listedClips(library, home, withDemo));
  const own = clips.find((clip) => clip.id === id);
  if (!own) throw new Error(`The library has no clip "${id}".`);
  const subjects = subjectsOf(own);
  const ranked = clips
    .filter((clip) => clip !== own)
    .map((clip) => {
      const others = subjectsOf(clip);
      const shared = others.filter((name) => subjects.includes(name));
      const subject = shared.length / new Set([...subjects, ...others]).size;
      const colour = Math.max(
        0,
        1 - colourDistance(colourFor(home, own), colourFor(home, clip)) / UNLIKE.colour,
      );
      const action = Math.max(0, 1 - Math.abs(own.action - clip.action) / UNLIKE.action);
      const reasons = [
        ...shared.slice(0, 2),
        ...(colour >= ALIKE_FROM ? ['like colours'] : []),
        ...(action >= ALIKE_FROM ? ['like pace'] : []),
      ];
      const score = WEIGHTS.subject * subject + WEIGHTS.colour * colour + WEIGHTS.action * action;
      return { id: clip.id, why: reasons.join(', ') || 'nothing is close', score };
    });
  return ranked
    .sort((a, b) => b.score - a.score)
    .slice(0, SHOWN)
    .map(({ score, ...similar }) => similar);
}

function subjectsOf({ topic, labels }: ClipDetails): string[] {
  return [...new Set([topic, ...labels])].filter((name) => name !== MOVING_OBJECT);
}

function colourFor(home: Home, { hash, shotIndex }: ClipDetails): Colour {
  if (!colours.has(hash)) {
    const means = openFvid(fvidPath(home.footage, hash)).header.shots.map(({ entries }) => {
      const mean = new Float32Array(COLOUR_LENGTH);
      for (const { histogram } of entries)
        histogram.forEach((share, bin) => (mean[bin]! += share / entries.length));
      return colourOf(mean);
    });
    colours.set(hash, means);
  }
  return colours.get(hash)![shotIndex]!;
}
