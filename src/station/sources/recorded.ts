import { basename } from 'node:path';
import type { GazeFile } from '../../gaze/recording.js';
import type { StreamInfo } from '../../gaze/sample.js';
import { RecordingCursor } from '../../recordings/cursor.js';
import type { LiveSource, Viewing } from './source.js';

/** A recording, looped in real time. */
export class RecordedSource implements LiveSource {
  readonly info: StreamInfo;
  readonly label: string;
  readonly derivedFrom: string[];
  readonly measures = 'recorded eyes that never saw these clips, as a test';
  private playing: { viewing: Viewing; cursor: RecordingCursor; isReading: boolean } | null = null;

  constructor(
    private readonly recording: GazeFile,
    name: string,
  ) {
    this.info = { ...recording.info, source: 'recording' };
    this.derivedFrom =
      recording.format === 'session' ? recording.files.map((path) => basename(path, '.sqlite')) : [];
    this.label = `Recorded eyes (${name}): a test only`;
  }

  feed(viewing: Viewing | null): void {
    void this.playing?.cursor.close();
    this.playing = viewing && {
      viewing,
      cursor: new RecordingCursor(this.recording, true),
      isReading: false,
    };
  }

  tick(timeS: number): void {
    const { playing } = this;
    if (!playing || playing.isReading) return;
    playing.isReading = true;
    playing.cursor.takeUntil(timeS).then((samples) => {
      playing.isReading = false;
      if (playing === this.playing) playing.viewing.addSamples(samples);
    }, playing.viewing.fail);
  }
}
