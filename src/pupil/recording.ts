import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Entry, readerOf, type Warn, warningList } from '../gaze/chunks.js';
import type { GazeFile, GazeFileOptions } from '../gaze/recording.js';
import { DEFAULT_PICTURE_ANGLES, type EyeSample, type PupilUnit, SCENE_ANGLES } from '../gaze/sample.js';
import type { Source } from '../gaze/timeline.js';
import { findParts } from './find-parts.js';
import { type PupilMessage, pupilSample } from './messages.js';
import type { Part } from './part.js';

/** A few seconds of messages: enough to see whether the 3d detector ran. */
const PROBED_MESSAGES = 3000;

export interface PupilRecording extends GazeFile {
  /** Every part found, used or not. */
  parts: Part[];
}

/** Opens a recording folder, an export folder, or one file of either. `found` spares a second search. */
export async function openPupilRecording(
  path: string,
  options: GazeFileOptions = {},
  found?: Part[],
): Promise<PupilRecording> {
  const { warnings, warn } = warningList();
  const parts: Part[] = [];
  for (const part of found ?? (await findParts(path, warn))) {
    // Player exports a file for a surface that was never seen, which must not displace scene gaze.
    if (part.role !== 'surface' || (await holds(part, () => true, Infinity))) parts.push(part);
  }
  const pupils = await firstWith(parts, 'pupil');
  const hasMm =
    pupils &&
    (await holds(
      pupils,
      (message) => message.kind === 'pupil' && message.diameterMm !== null,
      PROBED_MESSAGES,
    ));
  const unit = hasMm ? 'mm' : 'px';
  const sceneGaze = await firstWith(parts, 'gaze');
  const surface = chooseSurface(path, parts, options.surface, sceneGaze !== null, warn);
  const gaze = surface === null ? sceneGaze : parts.find((part) => part.surfaces.includes(surface));
  const blinks = parts.find((part) => part.role === 'blink');
  if (!pupils && !gaze) {
    throw new Error(
      `${path} holds no pupil or gaze samples. ${warnings[0] ?? 'Name a recording folder with pupil.pldata, an export with pupil_positions.csv or gaze_positions.csv, or a gaze table.'}`,
    );
  }
  const shouldHaveGaze = existsSync(join(path, 'gaze.pldata')) || parts.some((part) => part.role === 'gaze');
  if (!sceneGaze && !gaze && shouldHaveGaze)
    warn('There are pupils but no gaze: the tracker was not calibrated.');

  const used = [pupils, gaze, blinks].filter((part) => !!part);
  const open = (part: Part): Source<Entry>[] =>
    (part.topics ?? [null]).map((only) => {
      const wants = (topic: string): boolean =>
        (only === null || topic === only) && !(unit === 'mm' && /^pupil\.\d\.2d$/.test(topic));
      return { batches: entries(part.messages(warn, wants), unit, surface), isSparse: part === blinks };
    });
  const angles = surface === null ? SCENE_ANGLES : DEFAULT_PICTURE_ANGLES;
  return {
    format: (pupils ?? gaze)!.format === 'export' ? 'Pupil Player export' : 'Pupil recording',
    files: [...new Set(used.map((part) => part.path))],
    parts,
    surface,
    hasLuminance: false,
    info: {
      source: 'recording',
      pupilUnit: pupils ? unit : 'none',
      gazeSpace: gaze ? (surface === null ? 'scene' : 'picture') : 'none',
      widthDeg: options.widthDeg ?? angles.widthDeg,
      heightDeg: options.heightDeg ?? angles.heightDeg,
      hasEyeModel: !!hasMm,
    },
    warnings,
    ...readerOf(() => used.flatMap(open), warn),
  };
}

function chooseSurface(
  path: string,
  parts: Part[],
  asked: string | null | undefined,
  hasSceneGaze: boolean,
  warn: Warn,
): string | null {
  // Player rewrites a surface's name to suit a file name, so one kind of part is listed at a time.
  const format = parts.find((part) => part.surfaces.length > 0)?.format;
  const names = [...new Set(parts.filter((part) => part.format === format).flatMap((part) => part.surfaces))];
  const listed = names.map((name) => `"${name}"`).join(', ');
  if (asked === null || (asked !== undefined && parts.some((part) => part.surfaces.includes(asked))))
    return asked;
  if (asked !== undefined)
    throw new Error(`${path} has no surface named "${asked}". It has ${listed || 'none'}.`);
  if (names.length <= 1) return names[0] ?? null;
  const advice = `There are several surfaces: ${listed}. Choose one with --surface.`;
  if (!hasSceneGaze && !parts.some((part) => part.role === 'pupil')) throw new Error(advice);
  warn(`${advice} Until then, gaze is not placed on the picture.`);
  return null;
}

async function firstWith(parts: Part[], kind: 'pupil' | 'gaze'): Promise<Part | null> {
  for (const part of parts) {
    if (part.role === kind && (await holds(part, (message) => message.kind === kind, Infinity))) return part;
  }
  return null;
}

async function holds(
  part: Part,
  test: (message: PupilMessage) => boolean,
  maxMessages: number,
): Promise<boolean> {
  let count = 0;
  for await (const messages of part.messages(() => {})) {
    if (messages.some(test)) return true;
    // A file that is grouped by topic may hold all its 2d messages first.
    if ((count += messages.length) > maxMessages && !part.topics) break;
  }
  return false;
}

async function* entries(
  source: AsyncIterable<PupilMessage[]>,
  unit: PupilUnit,
  surface: string | null,
): AsyncGenerator<Entry[]> {
  const lastFrameS = [NaN, NaN];
  for await (const messages of source) {
    const batch: Entry[] = [];
    const add = (sample: EyeSample): void =>
      void batch.push({ timeS: sample.timeS, samples: [sample], stray: false });
    for (const message of messages) {
      if (message.kind === 'pupil') {
        const sample = pupilSample(message, unit);
        if (!sample || sample.timeS === lastFrameS[sample.eye]) continue;
        lastFrameS[sample.eye] = sample.timeS;
        add(sample);
      } else if (message.kind === 'surface') {
        if (message.name === surface) message.gaze.forEach(add);
      } else if (message.kind === 'gaze' || message.kind === 'blink') {
        add(message);
      }
    }
    yield batch;
  }
}
