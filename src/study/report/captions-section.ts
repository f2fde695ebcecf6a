import { groups } from 'd3-array';
import type { CaptionedMoment } from '../../analysis/captions/store.js';
import { counted } from '../../text/counted.js';
import { clock } from '../../text/numbers.js';
import type { Chosen } from '../selection.js';
import { type Content, type Html, html, table } from './html.js';

const MOST_OPEN_ROWS = 40;
const MOST_ROWS_PER_CLIP = 12;

export interface SeenMoment extends CaptionedMoment {
  session: Chosen;
}

/** For one session, what was seen in order. For several, what each clip was to its viewers. */
export function captionsSection(moments: readonly SeenMoment[], sessionCount: number): Content {
  if (moments.length === 0) return null;
  const [heads, rows] =
    sessionCount === 1
      ? [
          ['At', 'Clip', 'Caption'],
          moments.map((moment) => [clock(moment.timeS), moment.title, prose(moment)]),
        ]
      : [['Clip', 'Caption', 'Viewers'], byClip(moments)];
  const captioned = new Set(moments.map(({ session }) => session)).size;
  return html`<section id="captions">
    <h2>What was seen</h2>
    <p class="note">
      Each caption was chosen by a small vision-language model, as the one that best fits where this viewer
      looked. It can be wrong.
      ${captioned < sessionCount && `${captioned} of the ${sessionCount} sessions have captions.`}
    </p>
    <details class="card" ${rows.length <= MOST_OPEN_ROWS && html`open`}>
      <summary>
        <h3>Captions</h3>
        <span>${counted(moments.length, 'moment')}</span>
      </summary>
      ${table('Captions', heads, rows)}
    </details>
  </section>`;
}

function byClip(moments: readonly SeenMoment[]): Content[][] {
  return groups(moments, ({ clipId }) => clipId).flatMap(([, own]) => {
    const captions = groups(own, ({ text, supported }) => `${supported} ${text}`)
      .map(([, same]) => ({
        moment: same[0]!,
        viewers: new Set(same.map(({ session }) => session.viewer)).size,
      }))
      .sort((a, b) => b.viewers - a.viewers);
    const { title } = own[0]!;
    const more = captions.length - MOST_ROWS_PER_CLIP;
    return [
      ...captions.slice(0, MOST_ROWS_PER_CLIP).map(({ moment, viewers }) => [title, prose(moment), viewers]),
      ...(more > 0 ? [[title, `and ${counted(more, 'other caption')}`, '']] : []),
    ];
  });
}

function prose({ text, supported }: CaptionedMoment): Html {
  return html`<span class="prose">${text}${!supported && ' (unsure)'}</span>`;
}
