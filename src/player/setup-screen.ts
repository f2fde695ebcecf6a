import type { CheckResult, SetupState, StationAction, ViewerState } from '../server/messages.js';
import { bindKeys, byId, say } from './elements.js';

/** Behind the instructions and targets: a middling grey keeps the pupil near its size when viewing. */
const BACKDROP_LUMINANCE = 0.12;

/** Draws the guided check. The station decides each step, so the dashboard can drive it too. */
export class SetupScreen {
  private readonly form = byId<HTMLFormElement>('setup-screen');
  private shownFlat: number | null = null;

  constructor(
    private readonly act: (action: StationAction) => void,
    private readonly onFlat: (luminance: number | null) => void,
  ) {
    byId('setup-next').onclick = () =>
      this.form.hidden ? act({ name: 'setup-next' }) : this.sendScreenSize();
    for (const name of ['setup-skip', 'setup-calibrate', 'setup-quit'] as const)
      byId(name).onclick = () => act({ name });
    byId('setup-resize').onclick = () => act({ name: 'setup-screen' });
    bindKeys({
      enter: 'setup-next',
      s: 'setup-skip',
      a: 'setup-calibrate',
      c: 'setup-resize',
      q: 'setup-quit',
    });
  }

  render(state: ViewerState | null): void {
    const setup = state?.setup ?? null;
    byId('setup').hidden = !setup;
    this.renderStimulus(setup);
    if (!setup || !state) return;

    // The keys still work while the card makes way for a stimulus.
    byId('setup').style.visibility = setup.target || setup.flat !== null ? 'hidden' : '';
    say('setup-title', setup.title);
    const waitsForOperator = setup.step === 'screen' && !state.isOperatorHere;
    say(
      'setup-instruction',
      waitsForOperator ? 'The operator enters this on the dashboard.' : setup.instruction,
    );
    say('setup-result', setup.result && describe(setup.result));
    byId('setup-result').className = setup.status;
    say('setup-next-label', setup.nextLabel);
    byId('setup-next').hidden = setup.status === 'running' || waitsForOperator;
    byId('setup-calibrate').hidden = !setup.offersCalibration;
    byId('setup-skip').hidden = setup.step === null;
    byId('setup-quit').hidden = setup.step === null || !state.isOperatorHere;
    byId('setup-resize').hidden =
      !state.isOperatorHere || (setup.step !== 'connection' && setup.step !== null);
    this.renderForm(setup.step === 'screen' && !waitsForOperator, setup);
    this.renderSurfaces(setup.step === 'tags' ? (state.tracker?.surfaces ?? []) : []);
    byId('setup-summary').replaceChildren(
      ...(setup.step === null ? (state.session?.checks ?? []) : []).map((check) =>
        Object.assign(document.createElement('li'), {
          className: check.outcome,
          textContent: describe(check),
        }),
      ),
    );
  }

  private renderStimulus(setup: SetupState | null): void {
    const flat = setup?.flat ?? null;
    const linear = flat ?? BACKDROP_LUMINANCE;
    byId('flat').hidden = !setup;
    byId('flat').style.background = `color(srgb-linear ${linear} ${linear} ${linear})`;
    if (flat !== this.shownFlat) this.onFlat(flat);
    this.shownFlat = flat;

    byId('target').hidden = !setup?.target;
    if (!setup?.target) return;
    byId('target').style.left = `${100 * setup.target.x}%`;
    byId('target').style.top = `${100 * setup.target.y}%`;
  }

  private renderForm(isShown: boolean, setup: SetupState): void {
    const opens = this.form.hidden && isShown;
    this.form.hidden = !isShown;
    if (!opens) return;
    this.field('widthCm').value = String(setup.screen?.widthCm ?? '');
    this.field('distanceCm').value = String(setup.screen?.distanceCm ?? '');
    this.field('widthCm').focus();
  }

  private renderSurfaces(surfaces: readonly string[]): void {
    const row = byId('setup-surfaces');
    const choices = surfaces.length > 1 ? surfaces : [];
    // Rebuilding the buttons would take the keyboard's focus away.
    if (row.textContent === choices.join('')) return;
    row.replaceChildren(
      ...choices.map((surface) =>
        Object.assign(document.createElement('button'), {
          textContent: surface,
          onclick: () => this.act({ name: 'surface', surface }),
        }),
      ),
    );
  }

  private sendScreenSize(): void {
    if (!this.form.reportValidity()) return;
    const widthCm = this.field('widthCm').valueAsNumber;
    this.act({ name: 'screen', size: { widthCm, distanceCm: this.field('distanceCm').valueAsNumber } });
  }

  private field(name: string): HTMLInputElement {
    return this.form.elements.namedItem(name) as HTMLInputElement;
  }
}

function describe({ detail, fix }: CheckResult): string {
  return fix ? `${detail} ${fix}` : detail;
}
