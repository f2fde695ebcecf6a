import { PARTICIPANT_PATTERN, PARTICIPANT_RULE } from '../interest/participant-code.js';
import type { Consent, ViewerState } from '../server/messages.js';
import { byId, say } from './elements.js';

/** Says what is measured, and takes the one click that starts the stream. */
export class StartScreen {
  private readonly participant = byId<HTMLInputElement>('participant');
  private readonly group = byId<HTMLSelectElement>('group');
  private offered = '';
  private setsUpFirst = false;

  constructor(onAgreed: (consent: Consent) => void) {
    Object.assign(this.participant, { pattern: PARTICIPANT_PATTERN, title: PARTICIPANT_RULE });
    // Browsers send a form on Enter in a text field, but not in a menu.
    this.group.onkeydown = (event) => {
      if (event.key !== 'Enter' || !this.group.value) return;
      event.preventDefault();
      byId('agree').click();
    };
    byId('start-form').addEventListener('submit', (event) => {
      event.preventDefault();
      const button = event.submitter?.id;
      const record = button !== 'unrecorded';
      const setUp = button === 'agree-set-up' || (record && this.setsUpFirst);
      onAgreed({
        record,
        setUp,
        participant: (record && this.participant.value) || null,
        group: this.group.value || null,
      });
      this.offered = '';
    });
  }

  /** `state` is null while the server is away. */
  render(isShown: boolean, state: ViewerState | null, notice: string | null): void {
    const agree = byId<HTMLButtonElement>('agree');
    const wasReady = !byId('start').hidden && !agree.disabled;
    byId('start').hidden = !isShown;
    for (const id of ['agree', 'agree-set-up', 'unrecorded']) byId<HTMLButtonElement>(id).disabled = !state;
    say('start-notice', notice);
    say('disclosure', state?.disclosure ?? 'Fovea is not answering. Start it with "fovea play".');
    if (!state || !isShown) return;

    const { study, stream, isOperatorHere, sourceLabel, alarms, library } = state;
    const hasTracker = stream.source === 'pupil';
    // A study's light correction rests on the brightness sequence, so everyone is led through the set-up.
    this.setsUpFirst = hasTracker && study !== null;
    byId('agree-set-up').hidden = !hasTracker || this.setsUpFirst;
    byId('participant-field').hidden = !isOperatorHere || !(hasTracker || study || state.next.participant);
    byId('group-field').hidden = !isOperatorHere || !study?.groups.length;
    this.offer(state);
    say('start-lead', study ? studyLead(study.lengthS) : 'One endless video, cut from what your eyes do.');
    say('start-status', [sourceLabel, ...alarms, library.busyWith].filter(Boolean).join(' · '));
    if (!wasReady) (byId('group-field').hidden || this.group.value ? agree : this.group).focus();
  }

  /** Fills the fields only when the offer changes, so that typing is left alone. */
  private offer({ next, study, isOperatorHere }: ViewerState): void {
    const offered = JSON.stringify([next, study?.groups]);
    if (offered === this.offered) return;
    this.offered = offered;
    const groups = study?.groups ?? [];
    this.participant.value = next.participant ?? '';
    this.participant.placeholder = study ? 'automatic' : '';
    this.group.replaceChildren(new Option('Choose', ''), ...groups.map((group) => new Option(group, group)));
    this.group.value = next.group ?? '';
    this.group.required = isOperatorHere && groups.length > 0;
  }
}

function studyLead(lengthS: number): string {
  const minutes = Math.ceil(lengthS / 60);
  return `You will watch for ${minutes > 1 ? `about ${minutes} minutes` : 'up to a minute'}. You can stop at any time.`;
}
