import { ENGINE_VERSION } from '../engine/engine.js';
import type { Home } from '../files/home.js';
import type { Clip } from '../fvid/footage.js';
import type { GazeRecording } from '../gaze/recording.js';
import { Library } from '../library/library.js';
import { openForecaster } from '../lstm/forecaster.js';
import { type EngineChoices, resolveChoices } from './engine-choices.js';
import { RecordingCursor } from '../recordings/cursor.js';
import { type Run, RunLog } from './run-log.js';
import { runHeadless } from './screen.js';

const TEST_ONLY = 'A test only: these eyes never saw these clips, so the interest means nothing.';
/** The engine judges a little behind the clock, and needs this long to catch up with the last sample. */
const RUN_OUT_S = 0.5;

export interface RecordingReplayOptions extends EngineChoices {
  home: Home;
  clips: Clip[];
  seed?: number;
  model?: string;
  /** Repeat the recording for this long. By default it plays once. */
  loopForS?: number;
}

/** Runs recorded eyes through the engine, against clips that they never saw. */
export async function replayRecording(
  recording: GazeRecording,
  options: RecordingReplayOptions,
): Promise<Run> {
  const { home, clips, seed = 0, loopForS } = options;
  const choices = await resolveChoices(options, home);
  const forecaster = await openForecaster(options.model, home);
  const library = new Library(home);
  const cursor = new RecordingCursor(recording, loopForS !== undefined);
  const log = new RunLog({ engineVersion: ENGINE_VERSION, seed, label: TEST_ONLY });
  let quietS = 0;
  try {
    await runHeadless({
      ...choices,
      seed,
      clips,
      forecaster,
      footage: (hash) => library.footage(hash),
      durationS: loopForS ?? Infinity,
      eyes: {
        info: { ...recording.info, source: 'recording' },
        watch(fromS, toS) {
          if (cursor.ended) quietS += toS - fromS;
          return cursor.takeUntil(toS);
        },
        get ended() {
          return quietS >= RUN_OUT_S;
        },
      },
      onStep: (_input, outputs) => outputs.forEach((output) => log.add(output)),
    });
  } finally {
    await Promise.all([cursor.close(), forecaster.close()]);
    library.close();
  }
  return log.run;
}
