// The checks that need no screen. The guided set-up and `fovea doctor` share them.
import { isPlausiblePupil } from '../../gaze/pupil-cleaner.js';
import type { SignalQuality } from '../../gaze/step.js';
import { percent } from '../../text/numbers.js';
import type { TrackerSource } from '../sources/tracker.js';
import type { CheckResult } from '../state.js';
import { failed, passed } from './result.js';

const PATIENCE_S = 4;
const EYES_WATCHED_S = 3;
/** Leaves room for a blink or two. */
const GOOD_SHARE = 0.75;
const POOR_SHARE = 0.5;
const EYE_NAMES = ['right eye', 'left eye'];

export async function checkConnection(tracker: TrackerSource, signal?: AbortSignal): Promise<CheckResult> {
  await tracker.waitFor(({ connection }) => connection === 'connected', PATIENCE_S, signal);
  const { status } = tracker;
  if (status?.connection === 'connected')
    return passed(`Pupil ${status.version ?? 'Remote'} answers at ${status.address}.`);
  return failed('No tracker is sending.', status?.problem ?? 'Start Pupil Capture.');
}

export async function checkEyes(tracker: TrackerSource, signal?: AbortSignal): Promise<CheckResult> {
  const pupils = (await tracker.collect(EYES_WATCHED_S, signal)).filter((sample) => sample.kind === 'pupil');
  if (pupils.length === 0)
    return failed(
      'No eye camera is sending.',
      'In Capture\'s General Settings, turn on "Detect eye 0" and "Detect eye 1".',
    );

  const eyes = EYE_NAMES.flatMap((name, eye) => {
    const own = pupils.filter((sample) => sample.eye === eye);
    const clear = own.filter((sample) => isPlausiblePupil(sample, tracker.info.pupilUnit));
    return own.length > 0
      ? [{ name, share: clear.length / own.length, rateHz: own.length / EYES_WATCHED_S }]
      : [];
  });
  const shares = eyes.map(
    ({ name, share, rateHz }) => `${percent(share)} of the ${name}'s frames (${Math.round(rateHz)} Hz)`,
  );
  const detail = `The pupil is clear in ${shares.join(', and ')}.`;
  const poor = eyes.filter(({ share }) => share < GOOD_SHARE).map(({ name }) => name);
  if (poor.length === 0) return passed(detail);
  return failed(
    detail,
    `Move the camera of the ${poor.join(' and the ')} until the whole pupil shows, then roll your eyes slowly so that Capture fits its model.`,
  );
}

export async function checkTags(tracker: TrackerSource, signal?: AbortSignal): Promise<CheckResult> {
  await tracker.bridge.startSurfaceTracker();
  await tracker.waitFor(
    ({ surface, surfaces }) => surface !== null && surfaces.includes(surface),
    PATIENCE_S,
    signal,
  );
  const { surface = null, surfaces = [] } = tracker.status ?? {};
  if (surface !== null && surfaces.includes(surface))
    return passed(`The tags are seen, as the surface "${surface}".`);
  if (surfaces.length > 0) {
    return failed(
      `Capture sees ${surfaces.map((name) => `"${name}"`).join(' and ')}.`,
      'Choose the surface that is this screen, then try again.',
    );
  }
  return failed(
    'Capture sees no surface.',
    'Face the screen, so that the world camera sees all four tags. The first time, open Surface Tracker in Capture and click "Add surface". Pupil Service has no world camera: skip this step.',
  );
}

/** For what goes wrong slowly, over the engine's running figures. */
export function qualityAlarms(quality: SignalQuality | undefined, hasPictureGaze: boolean): string[] {
  const isPoor = (share: number | null | undefined): boolean => (share ?? 1) < POOR_SHARE;
  const poor = EYE_NAMES.filter((_, eye) => isPoor(eye === 0 ? quality?.rightEye : quality?.leftEye));
  if (poor.length > 0)
    return [
      `The ${poor.join(' and the ')} ${poor.length > 1 ? 'are' : 'is'} lost over half of the time. Adjust the eye camera until the whole pupil shows, and check that the headset has not slipped.`,
    ];
  return hasPictureGaze && isPoor(quality?.gaze)
    ? [
        'Gaze is lost over half of the time. Keep all four tags in view of the world camera, and calibrate again.',
      ]
    : [];
}
