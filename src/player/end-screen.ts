import type { SessionEnd } from '../server/messages.js';
import { byId, say } from './elements.js';

/** Thanks the viewer, and tells an operator at this screen of the alarms that were held back. */
export function renderEndScreen(last: SessionEnd | null): void {
  const opens = byId('end-screen').hidden && last !== null;
  byId('end-screen').hidden = !last;
  if (!last) return;

  const { participant, recordingId, inStudy, completed, checks, alarms } = last;
  const code = participant ?? recordingId;
  say(
    'end-code',
    recordingId
      ? `Your data is kept under the code ${code}. Quote it to have the data erased.`
      : 'Nothing was recorded.',
  );
  say('ready-label', inStudy ? 'Next participant' : 'Start again');
  const lines = [
    ...(inStudy && recordingId && !completed
      ? ['The session ended early, so its place in the study is free again.']
      : []),
    ...checks.filter(({ outcome }) => outcome !== 'passed').map(({ detail }) => detail),
    ...alarms,
  ];
  byId('end-summary').hidden = lines.length === 0;
  byId('end-alarms').replaceChildren(
    ...lines.map((textContent) => Object.assign(document.createElement('li'), { textContent })),
  );
  if (opens) byId('ready').focus();
}
