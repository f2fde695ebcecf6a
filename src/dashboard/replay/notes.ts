import type { SessionOutline } from '../../server/messages.js';
import { find, make } from '../dom.js';
import { clock } from '../words.js';
import { TimedList } from './timed-list.js';

export class Notes {
  private readonly list: TimedList;

  constructor(
    private readonly notes: SessionOutline['notes'],
    seek: (timeS: number) => void,
  ) {
    this.list = new TimedList(find('note-list'), seek);
    find('notes').append(
      ...notes.map(({ timeS, kind, text }) =>
        this.list.row(
          timeS,
          make(
            'td',
            {},
            make('span', { className: kind === 'alarm' ? 'failed' : 'quiet' }, `${kind} `),
            text,
          ),
        ),
      ),
    );
  }

  markAt(timeS: number): void {
    const note = this.notes[this.list.markAt(timeS)];
    find('last-note').textContent = note
      ? `${clock(note.timeS)} ${note.kind}${note.text && ': '}${note.text}`
      : '';
  }
}
