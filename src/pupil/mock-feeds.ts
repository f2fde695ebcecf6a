// What the mock publishes: one pass over a recording, or generated eyes.
import type { Warn } from '../gaze/chunks.js';
import type { GazeRecording } from '../gaze/recording.js';
import { type EyeSample, type Point, SCENE_ANGLES } from '../gaze/sample.js';
import { mergeByTime, type Source } from '../gaze/timeline.js';
import { seededRandom } from '../math/random.js';
import { decodeFields, type Role } from './messages.js';
import type { Part } from './part.js';
import { readPldata } from './pldata.js';
import type { PupilRecording } from './recording.js';
import { encodeSamples, type WireMessage } from './wire.js';

export type Feed = () => AsyncIterable<WireMessage[]> | Iterable<WireMessage[]>;

/** A recording's own payloads where it has them, else its samples encoded as Capture 3 would. */
export function recordedFeed(recording: GazeRecording | PupilRecording, warn: Warn): Feed {
  const all = 'parts' in recording ? recording.parts : [];
  const parts = all.filter(
    (part) => part.format === 'pldata' && all.find(({ role }) => role === part.role) === part,
  );
  const { info } = recording;
  const has = (...roles: Role[]): boolean => parts.some(({ role }) => roles.includes(role));
  const lacks = {
    pupil: info.pupilUnit !== 'none' && !has('pupil'),
    gaze: info.gazeSpace !== 'none' && !has('gaze', 'surface'),
    blink: !has('blink'),
  };
  async function* encoded(): AsyncGenerator<WireMessage[]> {
    for await (const samples of recording.batches()) {
      yield encodeSamples(
        samples.filter(({ kind }) => lacks[kind]),
        info,
        'from a file',
      );
    }
  }
  return () =>
    mergeByTime([
      ...parts.flatMap((part) => sources(part, warn)),
      ...(lacks.pupil || lacks.gaze ? [{ batches: encoded() }] : []),
    ]);
}

const isSparse = ({ role }: Part): boolean => role === 'blink' || role === 'fixation';

function sources(part: Part, warn: Warn): Source<WireMessage>[] {
  async function* batches(only: string | null): AsyncGenerator<WireMessage[]> {
    for await (const records of readPldata(part.path, warn)) {
      yield records.flatMap(({ topic, payload }) => {
        const fields = only === null || topic === only ? decodeFields(payload) : null;
        if (!Number.isFinite(fields?.timestamp)) return [];
        // Player files its gaze under plain `gaze`, but the payload keeps the live topic.
        return {
          timeS: fields!.timestamp as number,
          topic: typeof fields!.topic === 'string' ? fields!.topic : topic,
          payload,
        };
      });
    }
  }
  return (part.topics ?? [null]).map((only) => ({ batches: batches(only), isSparse: isSparse(part) }));
}

/** Gaze that rests on a new place two or three times a second. */
export function wanderingGaze(): (timeS: number) => Point {
  return (timeS) => {
    const place = seededRandom(Math.floor(timeS / 0.4));
    return { x: 0.2 + 0.6 * place.uniform(), y: 0.2 + 0.6 * place.uniform() };
  };
}

const GENERATED_HZ = 120;
const GENERATED_FROM_S = 1000;

/** Two eyes with a slow swell, noise, and a blink every 4 s. Each pupil's `method` says "generated". */
export const generatedFeed: Feed = function* () {
  const random = seededRandom(1);
  const gazeAt = wanderingGaze();
  const info = { source: 'pupil', pupilUnit: 'mm', gazeSpace: 'scene', ...SCENE_ANGLES } as const;
  for (let frame = 0; ; frame++) {
    const timeS = GENERATED_FROM_S + frame / GENERATED_HZ;
    const framesToBlinkEnd = 4 * GENERATED_HZ - 1 - (frame % (4 * GENERATED_HZ));
    const confidence = framesToBlinkEnd < 18 ? 0 : 0.97;
    const diameter = 4 + 0.25 * Math.sin(timeS / 1.7) + 0.1 * Math.sin(timeS / 0.6);
    const { x, y } = gazeAt(timeS);
    const samples: EyeSample[] = [
      { kind: 'pupil', timeS, eye: 0, diameter: confidence && diameter + 0.01 * random.normal(), confidence },
      {
        kind: 'pupil',
        timeS: timeS + 0.002,
        eye: 1,
        diameter: confidence && diameter - 0.15 + 0.01 * random.normal(),
        confidence,
      },
      {
        kind: 'gaze',
        timeS,
        x: 0.3 + 0.4 * x + 0.0005 * random.normal(),
        y: 0.3 + 0.4 * y + 0.001 * random.normal(),
        confidence,
      },
    ];
    if (framesToBlinkEnd % 17 === 0 && confidence === 0)
      samples.push({ kind: 'blink', timeS, edge: framesToBlinkEnd > 0 ? 'onset' : 'offset' });
    yield encodeSamples(samples, info, 'generated');
  }
};
