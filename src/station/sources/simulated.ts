import type { StreamInfo } from '../../gaze/sample.js';
import type { ViewerFactory } from '../../simulation/viewer.js';
import { type Sight, Watcher } from '../../simulation/watcher.js';
import type { LiveSource, Viewing } from './source.js';

/** A simulated viewer who watches the real player. */
export class SimulatedSource implements LiveSource {
  readonly info: StreamInfo;
  readonly label: string;
  readonly measures = 'the eyes of a simulated viewer';
  private seated: { viewing: Viewing; watcher: Watcher; watchedToS: number } | null = null;

  constructor(
    private readonly makeViewer: ViewerFactory,
    name: string,
    readonly yields: boolean,
  ) {
    this.info = new Watcher({ watch: () => ({ x: 0, y: 0, pupilMm: 0, confidence: 0 }) }).info;
    this.label = `Simulated viewer (${name})`;
  }

  feed(viewing: Viewing | null): void {
    this.seated = null;
    if (!viewing) return;
    try {
      const watcher = new Watcher(this.makeViewer({ seed: viewing.seed, topics: viewing.topics }));
      this.seated = { viewing, watcher, watchedToS: viewing.timeS() };
    } catch (error) {
      viewing.fail(error as Error);
    }
  }

  tick(timeS: number, sight: Sight | null): void {
    if (!this.seated) return;
    const { viewing, watcher, watchedToS } = this.seated;
    this.seated.watchedToS = timeS;
    try {
      if (sight) viewing.addSamples(watcher.watch(watchedToS, timeS, sight));
    } catch (error) {
      this.seated = null;
      viewing.fail(error as Error);
    }
  }
}
