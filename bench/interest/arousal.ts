// Does the live light correction bring a clip's mean pupil nearer to its rated arousal, on CEAP-360VR?
import { join } from 'node:path';
import { mean, sampleCorrelation } from 'simple-statistics';
import type { EyeStep } from '../../src/gaze/step.js';
import { Belief } from '../../src/interest/belief.js';
import { emptyProfile } from '../../src/interest/profile.js';
import { DEFAULT_SETTINGS } from '../../src/queue/settings.js';
import { readRows, readTraces } from '../forecast/protocol.js';

/** Every clip opens with a wide pupil, so means start here. */
const FIRST_STEP = 50;
/** About the usual pause between two clips. Nothing was recorded in it. */
const PAUSE_STEPS = 250;

export interface ViewerResult {
  raw: { arousal: number; light: number };
  corrected: { arousal: number; light: number };
}

/** Each viewer's correlations over their eight clips. Each step is corrected with what came before it alone. */
export function correlateWithArousal(root: string): ViewerResult[] {
  const traces = readTraces('ceap', root);
  const levels = new Map<string, number[]>();
  for (const [clip, timeS, , lit] of readRows(join(root, 'ceap-360vr/luminance.csv.gz')).slice(1)) {
    levels.set(clip, Object.assign(levels.get(clip) ?? [], { [Math.ceil(+timeS * 10)]: +lit }));
  }
  const ratings = readRows(join(root, 'ceap-360vr/ratings.csv')).slice(1);
  return [...new Set(ratings.map(([viewer]) => viewer))].map((viewer) => {
    const belief = new Belief(DEFAULT_SETTINGS, emptyProfile().light, () => {});
    belief.listenTo({ source: 'pupil', pupilUnit: 'mm', gazeSpace: 'none', widthDeg: 90, heightDeg: 90 });
    let steps = 0;
    const watched = ratings.filter(([code]) => code === viewer).sort((a, b) => +a[2] - +b[2]);
    const clips = watched.map(([, clipId, , , , arousal], segmentIndex) => {
      for (let step = 0; step < PAUSE_STEPS; step++) belief.step(eyeStep(++steps, NaN), null);
      const traits = { clipId, topic: clipId, objects: [], action: 0, repeats: 0 };
      const scene = { segmentIndex, clipId, traits, objects: [] };
      const { pupil } = traces.find((trace) => trace.viewer === viewer && trace.clip === clipId);
      const kept = pupil.flatMap((raw, step) => {
        const level = levels.get(clipId)[step] ?? levels.get(clipId).at(-1);
        const linear = (level / 255) ** 2.2;
        const view = { light: { mean: linear, aroundGaze: linear }, scene };
        const corrected = belief.step(eyeStep(++steps, raw), view).correctedPupil;
        return step >= FIRST_STEP && corrected !== null ? { raw, corrected, level } : [];
      });
      const [raw, corrected, light] = ['raw', 'corrected', 'level'].map((key) =>
        mean(kept.map((one) => one[key])),
      );
      return { raw, corrected, light, arousal: +arousal };
    });
    const between = (first: string, second: string) =>
      sampleCorrelation(
        clips.map((clip) => clip[first]),
        clips.map((clip) => clip[second]),
      );
    const both = (pupil: string) => ({ arousal: between(pupil, 'arousal'), light: between(pupil, 'light') });
    return { raw: both('raw'), corrected: both('corrected') };
  });
}

function eyeStep(step: number, pupilMm: number): EyeStep {
  const pupil = Number.isNaN(pupilMm) ? null : pupilMm;
  const noGaze = { gaze: null, gazeQuality: 0, velocityPerS: null, endedFixation: null };
  const pupilQuality = Number(pupil !== null);
  return {
    timeS: step / 10,
    pupil,
    rawPupil: pupil,
    pupilQuality,
    movement: 'lost',
    blinked: false,
    ...noGaze,
  };
}
