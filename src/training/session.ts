import type { Home } from '../files/home.js';
import { STEPS_PER_S } from '../gaze/step.js';
import { stepNumber } from '../interest/forecast.js';
import type { Viewing } from '../lstm/viewing.js';
import { sessionCuts, sessionSteps } from '../recordings/session-steps.js';

/** Gives a session's viewings the light around the gaze point, and the place in each clip. */
export function addWhatWasShown(viewings: readonly Viewing[], reference: string, home: Home): void {
  const fpsOf = new Map(sessionCuts(reference, home).map(({ segment }) => [segment.clipId, segment.fps]));
  for (const { step, light, clipId, frame } of sessionSteps(reference, home)) {
    const number = stepNumber(step.timeS);
    const viewing = viewings.findLast(({ firstStep }) => firstStep <= number);
    const index = number - (viewing?.firstStep ?? 0);
    if (!viewing || index >= viewing.pupil.length || light === null || clipId === null) continue;
    (viewing.light ??= viewing.pupil.map(() => NaN))[index] = light;
    const clipStep = Math.round((STEPS_PER_S * frame!) / fpsOf.get(clipId)!);
    const run = viewing.clips.at(-1);
    const continues =
      run?.clip === clipId && run.to === index && Math.abs(run.clipStep + index - run.from - clipStep) <= 1;
    if (continues) run.to++;
    else viewing.clips.push({ clip: clipId, from: index, to: index + 1, clipStep });
  }
}
