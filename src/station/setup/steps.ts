import { setTimeout as sleep } from 'node:timers/promises';
import { median } from 'simple-statistics';
import type { Estimate } from '../../engine/messages.js';
import { isPlausiblePupil } from '../../gaze/pupil-cleaner.js';
import type { EyeSample, GazeSample, StreamInfo } from '../../gaze/sample.js';
import { BRIGHTNESS_SEQUENCE } from '../../interest/brightness-sequence.js';
import type { TrackerSource } from '../sources/tracker.js';
import type { CheckResult, SetupState, SetupStep } from '../state.js';
import type { PictureSize } from '../station-file.js';
import { ACCURACY_TARGETS, checkAccuracy } from './accuracy.js';
import { failed, passed } from './result.js';
import { checkConnection, checkEyes, checkTags } from './tracker-checks.js';

const FIND_TARGET_S = 1;
const HOLD_TARGET_S = 1;
/** By the end of each grey, the pupil has nearly settled. */
const SETTLED_S = 1;
/** A healthy pupil changes by a fifth or more between these greys. */
const LEAST_RESPONSE = 1.03;

export interface StepContext {
  tracker: TrackerSource;
  signal: AbortSignal;
  picture(): PictureSize;
  lightSlope(): Estimate | null;
  show(stimulus: Pick<Partial<SetupState>, 'target' | 'flat'>): void;
}

export interface Step {
  title: string;
  instruction: string;
  /** Whether the viewer must be ready first. */
  waits: boolean;
  /** What skipping it means. */
  ifSkipped: string;
  /** Absent where the answer is typed. */
  run?(context: StepContext): Promise<CheckResult>;
}

export const STEPS: Record<SetupStep, Step> = {
  screen: {
    title: 'The screen',
    instruction: 'Fovea asks this once, to turn positions into degrees.',
    waits: true,
    ifSkipped: "The screen's size was skipped, so degrees may be off.",
  },
  connection: {
    title: 'Connection',
    instruction: 'Plug in the headset and start Pupil Capture.',
    waits: false,
    ifSkipped: 'The connection was not checked.',
    run: ({ tracker, signal }) => checkConnection(tracker, signal),
  },
  eyes: {
    title: 'Eye cameras',
    instruction: 'Look around the screen for a few seconds.',
    waits: false,
    ifSkipped: 'The eye cameras were not checked.',
    run: ({ tracker, signal }) => checkEyes(tracker, signal),
  },
  tags: {
    title: 'Tags',
    instruction: 'Face the screen.',
    waits: false,
    ifSkipped: 'The tags were not checked.',
    run: ({ tracker, signal }) => checkTags(tracker, signal),
  },
  calibration: {
    title: 'Calibration',
    instruction: 'Capture will show its own markers. Keep your head still, and look at the centre of each.',
    waits: true,
    ifSkipped: "Calibration was skipped, so gaze may rest on someone else's.",
    async run({ tracker }) {
      const { ok, reason } = await tracker.bridge.calibrate();
      if (ok) return passed('Capture is calibrated for this viewer.');
      return failed('Capture is not calibrated for this viewer.', reason!);
    },
  },
  accuracy: {
    title: 'Accuracy',
    instruction: 'Five dots will appear in turn. Look at the centre of each.',
    waits: true,
    ifSkipped: 'Accuracy was not measured.',
    run: measureAccuracy,
  },
  brightness: {
    title: 'Light response',
    instruction:
      'The screen will turn lighter and darker for 20 seconds. Look at its middle, and blink as usual.',
    waits: true,
    ifSkipped: 'The brightness sequence was skipped, so the light response is learnt from the clips alone.',
    run: measureLightResponse,
  },
};

async function measureAccuracy({ tracker, signal, show, picture }: StepContext): Promise<CheckResult> {
  const gazes: GazeSample[][] = [];
  for (const { x, y } of ACCURACY_TARGETS) {
    show({ target: { x, y } });
    await sleep(FIND_TARGET_S * 1000, undefined, { signal });
    const samples = await tracker.collect(HOLD_TARGET_S, signal);
    gazes.push(
      tracker.info.gazeSpace === 'picture' ? samples.filter((sample) => sample.kind === 'gaze') : [],
    );
  }
  return checkAccuracy(gazes, picture());
}

async function measureLightResponse({
  tracker,
  signal,
  show,
  lightSlope,
}: StepContext): Promise<CheckResult> {
  const settled: { luminance: number; samples: EyeSample[] }[] = [];
  for (const { luminance, durationS } of BRIGHTNESS_SEQUENCE) {
    show({ flat: luminance });
    await sleep((durationS - SETTLED_S) * 1000, undefined, { signal });
    settled.push({ luminance, samples: await tracker.collect(SETTLED_S, signal) });
  }
  return checkLightResponse(settled, lightSlope(), tracker.info.pupilUnit);
}

/**
 * The fitted slope starts from a population's, so the pupil itself is asked whether it answered. It must do so each
 * time, since its own unrest often passes for an answer on average.
 */
export function checkLightResponse(
  settled: readonly { luminance: number; samples: EyeSample[] }[],
  slope: Estimate | null,
  unit: StreamInfo['pupilUnit'],
): CheckResult {
  const levels = settled.map(({ luminance }) => luminance);
  const mediansAt = (level: number, eye: number): number[] =>
    settled.flatMap(({ luminance, samples }) => {
      const diameters = samples
        .filter((sample) => sample.kind === 'pupil')
        .filter((sample) => sample.eye === eye && isPlausiblePupil(sample, unit))
        .map(({ diameter }) => diameter);
      return luminance === level && diameters.length > 0 ? [median(diameters)] : [];
    });
  const ratios = [0, 1].flatMap((eye) => {
    const [dark, bright] = [mediansAt(Math.min(...levels), eye), mediansAt(Math.max(...levels), eye)];
    return dark.length > 0 && bright.length > 0 ? [Math.min(...dark) / Math.max(...bright)] : [];
  });
  if (ratios.length === 0 || !slope)
    return failed('The pupil was not measured.', 'Check the eye cameras, then try again.');
  if (Math.max(...ratios) < LEAST_RESPONSE) {
    return failed(
      'The pupil did not follow the light.',
      'Dim the room, turn the screen up and look at its middle, then try again.',
    );
  }
  return passed(
    `The pupil changes by ${slope.mean.toFixed(2)} ± ${slope.sd.toFixed(2)} ${unit} for each tenfold rise in light.`,
  );
}
