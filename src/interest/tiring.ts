import { Exposure } from './exposure.js';
import type { Kalman } from './kalman.js';
import type { Disputed } from './sum.js';
import { tiringCurves } from './tiring-curves.js';

const LATELY_S = 20;
/** A choice holds for about this long, so it meets the tiring of that moment. */
const SOON_S = 4;
/** Watching now also takes from later, by about this share of the loss so far. */
const CARRIED_SHARE = 0.4;
/** A limit that this much more watching would reach counts already, by this share: resting is cheaper before it. */
const WARNING = { aheadS: 35, share: 0.85 };
/** An object in a clip of another topic counts this much. */
const OBJECT_SHARE = 0.5;

interface Watched {
  topic: string;
  objects: readonly string[];
}

/** What exposure takes from interest now. */
export interface Weariness extends Disputed {
  /** What watching on would cost beyond that. */
  spoilage: number;
}

/**
 * How interest wanes with exposure and recovers with rest. The filter weighs whole curves against each other,
 * so one fall teaches it both where this viewer's limit lies and that rest will mend it.
 */
export class Tiring {
  private readonly curves = tiringCurves();
  private readonly recent = new Exposure(LATELY_S);
  private readonly exposures = new Map(this.curves.map(({ memoryS }) => [memoryS, new Exposure(memoryS)]));
  private readonly chances: Float64Array;
  private readonly known = new Map<string, Weariness>();
  private readonly seen = new Set<string>();
  private timeS = 0;

  constructor(filter: Kalman) {
    this.chances = filter.dispute(this.curves.map(({ priorChance }) => priorChance));
  }

  /** Time passes with this on screen, or with nothing. */
  expose(watched: Watched | null, seconds: number): void {
    this.timeS += seconds;
    this.known.clear();
    if (!watched) return;
    for (const name of [watched.topic, ...watched.objects]) this.seen.add(name);
    for (const exposure of [this.recent, ...this.exposures.values()]) {
      exposure.add(watched.topic, this.timeS, seconds);
      for (const name of watched.objects) exposure.add(name, this.timeS, seconds * OBJECT_SHARE);
    }
  }

  /** The share of the last 20 s or so that a topic has filled. */
  lately(topic: string): number {
    return this.recent.level(topic, this.timeS);
  }

  /** Kept for a second, and shared by all that has not been watched, since a library may hold thousands. */
  weariness(watched: Watched): Weariness {
    const { topic, objects } = watched;
    let key = this.seen.has(topic) ? topic : '';
    for (const name of objects) if (this.seen.has(name)) key += `\n${name}`;
    let weariness = this.known.get(key);
    if (!weariness) this.known.set(key, (weariness = this.measure(watched)));
    return weariness;
  }

  private measure(watched: Watched): Weariness {
    const { curves, chances } = this;
    const byRival = new Array<number>(curves.length);
    let [mean, spoilage, level] = [0, 0, 0];
    for (let rival = 0; rival < curves.length; rival++) {
      const { memoryS, loss, snaps } = curves[rival]!;
      if (memoryS !== curves[rival - 1]?.memoryS) level = this.level(this.exposures.get(memoryS)!, watched);
      const now = (byRival[rival] = loss(level));
      const soon = loss(level + ((1 - level) * SOON_S) / memoryS);
      const ahead = snaps ? loss(level + ((1 - level) * WARNING.aheadS) / memoryS) : soon;
      mean += chances[rival]! * now;
      spoilage += chances[rival]! * (soon - now + CARRIED_SHARE * now + WARNING.share * (ahead - soon));
    }
    return { byRival, mean, spoilage };
  }

  private level(exposure: Exposure, { topic, objects }: Watched): number {
    let level = exposure.level(topic, this.timeS);
    for (const name of objects) level = Math.max(level, OBJECT_SHARE * exposure.level(name, this.timeS));
    return level;
  }
}
