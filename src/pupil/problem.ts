import { MIN_CONFIDENCE } from '../gaze/sample.js';
import type { PupilStatus } from '../gaze/tracker-status.js';

/** The first thing that stands between this status and gaze on the picture, as one line with its fix. */
export function pupilProblem(status: Omit<PupilStatus, 'problem'>, isLate: boolean): string | null {
  const { connection, address, eyes, surfaces, surface } = status;
  const listed = surfaces.map((name) => `"${name}"`).join(', ');
  if (connection === 'searching') {
    return `Pupil Capture does not answer at ${address}. Start it, or give the port that its Network API plugin shows with --pupil.`;
  }
  if (isLate)
    return 'Eye data comes over a second late, and is not used. Close other programs, or lower the frame rate of the eye cameras.';
  if (connection === 'stalled')
    return 'Pupil Capture answers but sends no eye data. Plug in the headset, and turn on "Detect eye 0" and "Detect eye 1" in its settings.';
  if (status.calibrating) return null;
  if (eyes.length > 0 && eyes.every(({ confidence }) => confidence < MIN_CONFIDENCE)) {
    return 'The pupil is hard to see. Adjust the eye cameras until it is sharp and centred in the eye windows.';
  }
  if (!status.gazeFlows)
    return 'The tracker is not calibrated, so there is no gaze. Calibrate it, or press C in Pupil Capture.';
  if (surface === null && surfaces.length > 0)
    return `Several surfaces have been seen. Choose the one on this screen (in view: ${listed}).`;
  if (surface === null) {
    return 'No surface is in view, so gaze is not placed on the picture. Face the four tags, and once click "Add surface" in Capture\'s Surface Tracker. Pupil Service has no surfaces.';
  }
  if (surfaces.includes(surface)) return null;
  return `The surface "${surface}" is not in view. Face the four tags${listed && `, or choose another (in view: ${listed})`}.`;
}
