import { type Durations, durationsOf } from '../gaze/summary.js';
import type { Part } from './part.js';

/** Pupil Player's own fixations and blinks, where an export lists them. Fovea finds its own. */
export async function exportedEvents(
  parts: Part[],
): Promise<Record<'fixations' | 'blinks', Durations | null>> {
  async function read(role: 'fixation' | 'blink'): Promise<Durations | null> {
    const part = parts.find((candidate) => candidate.role === role && candidate.format === 'export');
    if (!part) return null;
    const durationsS: number[] = [];
    let onsetS = NaN;
    for await (const messages of part.messages(() => {})) {
      for (const message of messages) {
        if (message.kind === 'fixation') durationsS.push(message.durationS);
        else if (message.kind === 'blink' && message.edge === 'onset') onsetS = message.timeS;
        else durationsS.push(message.timeS - onsetS);
      }
    }
    return durationsOf(durationsS);
  }
  return { fixations: await read('fixation'), blinks: await read('blink') };
}
