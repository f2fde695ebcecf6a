import { Exposure } from './exposure.js';
import { type Sum, Unknown } from './kalman.js';

const QUICK_MEMORY_S = 20;
const SLOW_MEMORY_S = 120;
/** A bend begins to count this much exposure before it is reached. */
const LOOK_AHEAD = 0.15;
/** An object in a clip of another topic counts this much. */
const OBJECT_SHARE = 0.5;
/** The exposures at which the curve may bend. */
const BENDS = [0.15, 0.3, 0.45, 0.6, 0.75];

interface Watched {
  topic: string;
  objects: readonly string[];
}

/**
 * How interest wanes with exposure and recovers with rest. It is a line over quick exposure plus a
 * bending curve over slow exposure, both learnt, so it fits those who fade early and those who snap late.
 */
export class Tiring {
  private readonly quick = new Exposure(QUICK_MEMORY_S);
  private readonly slow = new Exposure(SLOW_MEMORY_S);
  private readonly quickSlope = new Unknown(0.045, 0.11);
  private readonly slowSlope = new Unknown(0.15, 0.26);
  private readonly bends = BENDS.map((from) => ({
    from,
    steepening: new Unknown(0.165 * from, 0.9 * Math.sqrt(from)),
  }));
  private timeS = 0;

  /** Time passes with this on screen, or with nothing. */
  expose(watched: Watched | null, seconds: number): void {
    this.timeS += seconds;
    if (!watched) return;
    for (const exposure of [this.quick, this.slow]) {
      exposure.add(watched.topic, this.timeS, seconds);
      for (const name of watched.objects) exposure.add(name, this.timeS, seconds * OBJECT_SHARE);
    }
  }

  /** The share of the last 20 s or so that a topic has filled. */
  lately(topic: string): number {
    return this.quick.level(topic, this.timeS);
  }

  /** Takes satiation, times `depth`, from a sum. */
  subtract(from: Sum, watched: Watched, depth: number): void {
    const level = this.level(this.slow, watched);
    from.add(this.quickSlope, -depth * this.level(this.quick, watched)).add(this.slowSlope, -depth * level);
    for (const bend of this.bends)
      if (level > bend.from) from.add(bend.steepening, -depth * (level - bend.from));
  }

  /**
   * What a second more of this takes from later seconds. At a steady share p of the time, it yields
   * p (taste - satiation(p)), so the last second is worth less than it seems by p times the curve's slope.
   */
  spoilage(watched: Watched, depth: number): number {
    const level = this.level(this.slow, watched);
    let slope = this.slowSlope.mean;
    for (const { from, steepening } of this.bends) {
      slope += steepening.mean * Math.min(1, Math.max(0, (level - from) / LOOK_AHEAD + 1));
    }
    return depth * Math.max(0, level * slope + this.level(this.quick, watched) * this.quickSlope.mean);
  }

  private level(exposure: Exposure, { topic, objects }: Watched): number {
    let level = exposure.level(topic, this.timeS);
    for (const name of objects) level = Math.max(level, OBJECT_SHARE * exposure.level(name, this.timeS));
    return level;
  }
}
