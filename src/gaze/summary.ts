import { mean, median } from 'simple-statistics';
import { Channel, type ChannelSummary, Values } from './channel.js';
import { eyeSteps } from './eye-stream.js';
import { type Labelled, Labeller } from './labeller.js';
import { isPlausiblePupil } from './pupil-cleaner.js';
import type { GazeRecording } from './recording.js';
import type { EyeSample } from './sample.js';
import type { EyeStep, Movement } from './step.js';
import { MOVEMENTS } from './trace.js';

export interface Durations {
  count: number;
  medianDurationS: number | null;
}

export interface GazeSummary {
  startS: number;
  durationS: number;
  /** Over both eyes' confident samples within range. The other unit's is null. */
  medianPupilMm: number | null;
  medianPupilPx: number | null;
  /** `medianPupil` is over all of that eye's samples, in the stream's unit. */
  eyes: (ChannelSummary & { eye: 0 | 1; medianPupil: number })[];
  /** `inside` counts the samples within 0..1 on both axes. */
  gaze: (ChannelSummary & { inside: number }) | null;
  /** The onsets and offsets that the tracker reported. */
  blinkEdges: number;
  blinks: number;
  /** By I-DT. */
  fixations: Durations;
  /** The share of gaze samples with each label. */
  movements: Record<Movement, number> | null;
  /** The share of the time that is left after cleaning. */
  quality: { pupil: number | null; gaze: number | null };
}

/** For whoever draws the recording as it is summed up. */
export interface SummaryListener {
  onSamples(samples: readonly EyeSample[]): void;
  onLabels(rows: readonly Labelled<undefined>[]): void;
  onSteps(steps: readonly EyeStep[]): void;
}

export function durationsOf(durationsS: number[]): Durations {
  return { count: durationsS.length, medianDurationS: durationsS.length > 0 ? median(durationsS) : null };
}

/** Reads a recording once, and says what is in it and how good it is. */
export async function summariseGaze(
  recording: GazeRecording,
  listener?: SummaryListener,
): Promise<GazeSummary> {
  const { info } = recording;
  const [right, left, gaze] = [new Channel(), new Channel(), new Channel()];
  const diameters = [new Values(), new Values()] as const;
  const plausible = new Values();
  const labeller = new Labeller(info);
  const labelCounts = Object.fromEntries(MOVEMENTS.map((label) => [label, 0])) as Record<Movement, number>;
  let [inside, blinkEdges, blinks] = [0, 0, 0];

  function countLabels(rows: Labelled<undefined>[]): void {
    for (const { label } of rows) labelCounts[label]++;
    listener?.onLabels(rows);
  }

  async function* batches(): AsyncGenerator<EyeSample[]> {
    for await (const samples of recording.batches()) {
      for (const sample of samples) {
        if (sample.kind === 'blink') {
          blinkEdges++;
        } else if (sample.kind === 'gaze') {
          gaze.add(sample);
          if (Math.abs(sample.x - 0.5) <= 0.5 && Math.abs(sample.y - 0.5) <= 0.5) inside++;
        } else {
          (sample.eye === 1 ? left : right).add(sample);
          diameters[sample.eye].push(sample.diameter);
          if (isPlausiblePupil(sample, info.pupilUnit)) plausible.push(sample.diameter);
        }
      }
      listener?.onSamples(samples);
      countLabels(labeller.push(samples, undefined));
      yield samples;
    }
    countLabels(labeller.finish());
  }

  const fixationsS: number[] = [];
  const [pupilQuality, gazeQuality]: [number[], number[]] = [[], []];
  for await (const steps of eyeSteps({ ...recording, batches })) {
    for (const step of steps) {
      if (step.blinked) blinks++;
      if (step.endedFixation) fixationsS.push(step.endedFixation.durationS);
      pupilQuality.push(step.pupilQuality);
      gazeQuality.push(step.gazeQuality);
    }
    listener?.onSteps(steps);
  }

  const startS = Math.min(right.firstS, left.firstS, gaze.firstS);
  if (startS === Infinity) throw new Error('The recording holds no pupil or gaze samples.');
  const eyes = ([0, 1] as const)
    .filter((eye) => diameters[eye].length > 0)
    .map((eye) => ({ eye, ...(eye === 1 ? left : right).summary(), medianPupil: diameters[eye].median()! }));
  const hasGaze = gaze.count > 0;
  for (const label of MOVEMENTS) labelCounts[label] /= gaze.count;
  return {
    startS,
    durationS: Math.max(right.latestS, left.latestS, gaze.latestS) - startS,
    medianPupilMm: info.pupilUnit === 'mm' ? plausible.median() : null,
    medianPupilPx: info.pupilUnit === 'px' ? plausible.median() : null,
    eyes,
    gaze: hasGaze ? { ...gaze.summary(), inside } : null,
    blinkEdges,
    blinks,
    fixations: durationsOf(fixationsS),
    movements: hasGaze ? labelCounts : null,
    quality: { pupil: eyes.length > 0 ? mean(pupilQuality) : null, gaze: hasGaze ? mean(gazeQuality) : null },
  };
}
