import type { Kalman, Unknown } from './kalman.js';
import type { Lazy } from './lazy.js';

const SUSPECT_EVERY_S = 8;
/** The chance of a change of taste, and of a sudden spell, for each topic and second. */
const HAZARD_PER_S = 0.004;
const JUMP_SD = 0.86;
/** When a favourite falls by 1, this is the chance that the liking for each other topic has changed too. */
const CONTAGION = 0.67;

/** Watches for sudden changes in the topic on screen: a lasting one of taste, or a passing spell. */
export class Changes {
  private readonly suspectedS = new Map<string, number>();

  constructor(
    private readonly filter: Kalman,
    private readonly liking: Lazy<Unknown>,
    private readonly spell: Lazy<Unknown>,
  ) {}

  watch(topic: string, timeS: number, recentTopics: readonly string[]): void {
    const { filter } = this;
    const liking = this.liking.get(topic);
    const sinceS = timeS - (this.suspectedS.get(topic) ?? timeS);
    if (sinceS === 0 || sinceS >= SUSPECT_EVERY_S) this.suspectedS.set(topic, timeS);
    if (sinceS >= SUSPECT_EVERY_S) {
      // Taste can also have changed while the topic was off screen.
      filter.suspect(liking, Math.min(0.5, HAZARD_PER_S * sinceS), JUMP_SD);
      filter.suspect(this.spell.get(topic), HAZARD_PER_S * SUSPECT_EVERY_S, JUMP_SD);
    }
    const before = liking.mean;
    if (!filter.settleJumps() || before <= 0 || liking.mean >= before) return;
    const chance = Math.min(0.9, CONTAGION * (before - liking.mean));
    for (const other of recentTopics) if (other !== topic) filter.shake(this.liking.get(other), chance);
  }
}
