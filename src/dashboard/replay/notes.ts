import type { SessionOutline } from '../../server/messages.js';
import { clock } from '../../text/numbers.js';
import { find, make } from '../dom.js';
import { TimedList } from './timed-list.js';

type Note = SessionOutline['notes'][number];

export class Notes {
  private readonly list: TimedList<Note>;

  constructor(notes: Note[], seek: (timeS: number) => void) {
    const row = ({ kind, text }: Note, when: HTMLElement): HTMLElement[] => {
      const label = make('span', { className: kind === 'alarm' ? 'failed' : 'quiet' }, `${kind} `);
      return [make('tr', {}, when, make('td', {}, label, text))];
    };
    this.list = new TimedList(find('note-list'), notes, row, seek);
  }

  markAt(timeS: number): void {
    const note = this.list.markAt(timeS);
    find('last-note').textContent = note
      ? `${clock(note.timeS)} ${note.kind}${note.text && ': '}${note.text}`
      : '';
  }
}
