import type { SignalQuality } from '../../gaze/step.js';
import type { SetupState, StationState } from '../../server/messages.js';
import { percent } from '../../text/numbers.js';
import { type Act, fill, find, make } from '../dom.js';
import { dotted } from '../words.js';

const QUALITY_NAMES = { rightEye: 'right eye', leftEye: 'left eye', gaze: 'gaze' } as const;

/** The tracker's state, and the operator's side of the guided check. */
export class TrackerPanel {
  private readonly surface = find<HTMLSelectElement>('surface');

  constructor(act: Act) {
    this.surface.onchange = () => act({ name: 'surface', surface: this.surface.value });
    for (const name of ['setup-next', 'setup-calibrate', 'setup-skip', 'setup-quit'] as const)
      find(name).onclick = () => act({ name });
    const form = find<HTMLFormElement>('setup-screen');
    form.onsubmit = (event) => {
      event.preventDefault();
      const fields = new FormData(form);
      act({
        name: 'screen',
        size: { widthCm: Number(fields.get('widthCm')), distanceCm: Number(fields.get('distanceCm')) },
      });
    };
  }

  render({ tracker, session, setup }: StationState): void {
    find('tracker').hidden = !tracker;
    if (!tracker) return;
    find('tracker-status').textContent = dotted(
      tracker.connection,
      tracker.version && `Pupil ${tracker.version}`,
      tracker.recording && 'Capture is recording',
    );

    const surfaces = [...new Set([tracker.surface ?? '', ...tracker.surfaces])];
    find('surface-field').hidden = surfaces.join('') === '';
    fill('surface', surfaces, (name) =>
      make('option', { value: name, disabled: !name }, name || 'Choose one'),
    );
    // Once the stream plays, what passed would only push the queue out of sight.
    const checks = (session?.checks ?? []).filter(({ outcome }) => setup || outcome !== 'passed');
    fill('checks', checks, ({ outcome, detail, fix }) =>
      make('li', { className: outcome }, `${detail} ${fix ?? ''}`),
    );
    this.renderSetup(setup);
  }

  showQuality(quality: SignalQuality | null): void {
    const parts = Object.entries(QUALITY_NAMES).map(([key, name]) => {
      const share = quality?.[key as keyof SignalQuality] ?? null;
      return `${name} ${share === null ? 'none' : percent(share)}`;
    });
    find('quality').textContent = quality && `Measured well: ${parts.join(', ')}`;
  }

  private renderSetup(setup: SetupState | null): void {
    find('setup').hidden = !setup;
    if (!setup) return;
    find('setup-title').textContent = setup.title;
    find('setup-instruction').textContent = setup.instruction;
    find('setup-screen').hidden = setup.step !== 'screen';
    find('setup-next').hidden = setup.step === 'screen' || setup.status === 'running';
    find('setup-next').textContent = setup.nextLabel;
    find('setup-calibrate').hidden = !setup.offersCalibration;
    find('setup-skip').hidden = find('setup-quit').hidden = setup.step === null;
  }
}
