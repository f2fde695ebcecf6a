import type { Taste } from './tastes.js';
import type { Tiring } from './tiring.js';

/** What a built-in viewer likes, and how they tire. */
export interface Character {
  taste: Taste;
  tiring: Tiring;
}

interface Load {
  loadS: number;
  /** When the topic was last watched, in seconds of viewing. */
  lastS: number;
}

/** A viewer's true enjoyment as they watch: their taste, less their weariness of the topic. */
export class Appetite {
  private readonly loads = new Map<string, Load>();
  private viewedS = 0;

  constructor(private readonly character: Character) {}

  /** Watches for `durationS`, and gives the enjoyment half-way through. */
  watch(topic: string | null, action: number, durationS: number): number {
    if (topic === null) return 0;
    const fromS = this.viewedS;
    this.viewedS += durationS;
    const { taste, tiring } = this.character;
    let load = this.loads.get(topic);
    if (!load) this.loads.set(topic, (load = { loadS: 0, lastS: fromS }));
    if (load.lastS < fromS) load.loadS = tiring.rested(load.loadS, fromS - load.lastS);
    load.loadS += durationS;
    load.lastS = this.viewedS;
    return taste(topic, action, fromS + durationS / 2) - tiring.weariness(load.loadS - durationS / 2);
  }
}
