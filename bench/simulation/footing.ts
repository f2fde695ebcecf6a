import { linearRegression, mean } from 'simple-statistics';
import type { Home } from '../../src/files/home.js';
import { ingest } from '../../src/library/ingest.js';
import { settledPupilMm } from '../../src/simulation/iris.js';
import { prepareDemo } from '../../src/station/demo-library.js';
import { Simulator, type Stage } from '../../src/headless/simulator.js';

/** Real footage is ingested at this height, since nobody watches it. */
const REAL_HEIGHT = 360;

/** A library to simulate on, and what scenarios need to know of it. */
export interface Footing {
  stage: Stage;
  topics: string[];
  darkest: string;
  brightest: string;
  /** The viewer's `lightGain` at which their pupil's slope, over these clips, is the one that the engine starts with. */
  priorLightGain: number;
}

/** The demo clips, or the videos in `folder`. */
export async function prepareFooting(home: Home, folder?: string, detector?: string): Promise<Footing> {
  const clips = folder
    ? (await ingest([folder], { home, detector, height: REAL_HEIGHT })).clips
    : await prepareDemo({ home });
  const stage = { home, clips };
  const simulator = new Simulator(stage);
  const lights = clips.map(
    ({ hash, shotIndex }) => simulator.footage(hash).header.shots[shotIndex]!.luminance,
  );
  const logLight = (topic: string): number =>
    mean(lights.filter((_, index) => clips[index]!.topic === topic).map(Math.log10));
  const byLight = simulator.topics.toSorted((a, b) => logLight(a) - logLight(b));

  const slopes: number[] = [];
  const trial = {
    seed: 0,
    viewer: 'no-preference',
    policy: 'adaptive',
    durationS: 5,
    brightnessSequence: false,
    settings: { useForecast: false },
  };
  await simulator.run(trial, (_input, outputs) => {
    for (const output of outputs)
      if (output.type === 'outlook' && output.lightSlope) slopes.push(output.lightSlope.mean);
  });
  const ownSlope = linearRegression(lights.map((light) => [Math.log10(light), settledPupilMm(light)])).m;
  return {
    stage,
    topics: simulator.topics,
    darkest: byLight[0]!,
    brightest: byLight.at(-1)!,
    priorLightGain: Math.abs(slopes[0]! / ownSlope),
  };
}
