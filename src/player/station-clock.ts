const PROBES = 5;

/** Turns the page's clock into the station's, by the fastest of a few round trips. */
export class StationClock {
  private offsetS = 0;

  constructor(private readonly askClockS: () => Promise<number>) {}

  async sync(): Promise<void> {
    let best = { tripMs: Infinity, offsetS: this.offsetS };
    for (let probe = 0; probe < PROBES; probe++) {
      const sentMs = performance.now();
      const clockS = await this.askClockS();
      const tripMs = performance.now() - sentMs;
      if (tripMs < best.tripMs) best = { tripMs, offsetS: clockS - (sentMs + tripMs / 2) / 1000 };
    }
    this.offsetS = best.offsetS;
  }

  at(pageMs = performance.now()): number {
    return pageMs / 1000 + this.offsetS;
  }
}
