/** How much of the recent past each thing has filled: it nears 1 with exposure, and returns to 0 with rest. */
export class Exposure {
  private readonly levels = new Map<string, { level: number; atS: number }>();

  constructor(private readonly memoryS: number) {}

  level(name: string, timeS: number): number {
    const known = this.levels.get(name);
    return known ? known.level * Math.exp((known.atS - timeS) / this.memoryS) : 0;
  }

  /** Counts `seconds` of exposure that ended at `timeS`. */
  add(name: string, timeS: number, seconds: number): void {
    this.levels.set(name, { level: this.level(name, timeS) + seconds / this.memoryS, atS: timeS });
  }
}
