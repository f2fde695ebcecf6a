import type { Consent, StationState } from '../server/messages.js';
import { byId, say } from './elements.js';

/** Says what is measured, and takes the one click that starts the stream. */
export class StartScreen {
  private readonly participant = byId<HTMLInputElement>('participant');
  private offeredParticipant: string | null = null;

  constructor(onAgreed: (consent: Consent) => void) {
    byId('start-form').addEventListener('submit', (event) => {
      event.preventDefault();
      const record = event.submitter?.id !== 'unrecorded';
      const participant = this.participant.value || null;
      this.participant.value = '';
      this.hide();
      onAgreed({ record, participant, setUp: event.submitter?.id === 'agree-set-up' });
    });
  }

  show(notice: string): void {
    byId('start').hidden = false;
    say('start-notice', notice);
    byId('agree').focus();
  }

  hide(): void {
    byId('start').hidden = true;
  }

  /** Null while the server is away. */
  render(state: StationState | null): void {
    const wasDisabled = byId<HTMLButtonElement>('agree').disabled;
    for (const id of ['agree', 'agree-set-up', 'unrecorded']) byId<HTMLButtonElement>(id).disabled = !state;
    say('disclosure', state?.disclosure ?? 'Fovea is not running. Start it with "fovea play".');
    if (!state) return;
    if (wasDisabled) byId('agree').focus();

    const hasTracker = state.stream.source === 'pupil';
    byId('agree-set-up').hidden = !hasTracker;
    byId('participant-field').hidden = !hasTracker && !state.participant;
    if (state.participant !== this.offeredParticipant) this.participant.value = state.participant ?? '';
    this.offeredParticipant = state.participant;
    say(
      'start-status',
      [state.sourceLabel, ...state.alarms, state.library.busyWith].filter(Boolean).join(' · '),
    );
  }
}
