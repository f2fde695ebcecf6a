import { clock } from '../../text/numbers.js';
import { type Digest, ratingsOf } from '../digest.js';
import type { Member, Panel } from '../panel.js';
import type { Study } from '../study.js';
import { type Measures, measuresOf } from '../sums.js';
import { noteText } from '../tables/session-tables.js';
import { along, chart, palette, timeAxis } from './chart.js';
import { type Content, type Html, html, table } from './html.js';
import { timeLanes } from './time-lanes.js';

const MOST_KEYED_TOPICS = 8;

/** One viewer's whole session, under a strip of what was playing. */
export function sessionTimeline(panel: Panel, member: Member): Html {
  const spans = member.showings.map(({ clip, seconds }) => {
    const parts = [...seconds.values()];
    return {
      clip,
      parts,
      fromS: parts[0]!.atS,
      toS: parts.at(-1)!.atS + measuresOf(parts.at(-1)!.sums).shownS,
    };
  });
  const seconds = spans
    .flatMap(({ parts }) => parts)
    .map(({ atS, sums }): [number, Measures] => [Math.floor(atS), measuresOf(sums)]);
  const { domain, lanes } = timeLanes([{ member, seconds }], panel);
  const topics = [...new Set(spans.map(({ clip }) => clip.topic))].slice(0, MOST_KEYED_TOPICS);
  const colour = (topic: string): string =>
    topics.includes(topic) ? palette(topics.indexOf(topic)) : 'light';
  const blocks = spans.map(({ clip, fromS, toS }) => {
    const width = (along(domain, toS) - along(domain, fromS)).toFixed(2);
    return html`<rect
      class="${colour(clip.topic)}"
      x="${along(domain, fromS)}%"
      width="${width}%"
      height="100%"
      ><title>${clock(fromS)}: ${clip.topic}, ${clip.title}</title></rect
    >`;
  });
  const strip = html`<p class="legend">
      <b>Playing</b>${topics.map((topic) => html`<span class="key ${colour(topic)}">${topic}</span>`)}
    </p>
    <svg class="strip" height="22" role="img" aria-label="The topic on screen, over time">${blocks}</svg>`;
  return html`<div class="card">
    <h3>The whole session</h3>
    ${chart(timeAxis(domain, clock), lanes, clock, strip)}
  </div>`;
}

/** What one session's viewer answered. */
export function ownRatings(digest: Digest, study: Study | null): Content {
  const rows = [...ratingsOf(digest).values()].map(({ question, clipId, value }) => {
    const asked = study?.questions[question];
    const title = study?.clips.find(({ id }) => id === clipId)?.title ?? clipId ?? 'the stream';
    return [asked?.text ?? `Question ${question + 1}`, title, asked ? `${value} of ${asked.points}` : value];
  });
  return (
    rows.length > 0 &&
    html`<div class="card">
      <h3>Ratings</h3>
      ${table('Ratings', ['Question', 'About', 'Answer'], rows)}
    </div>`
  );
}

/** Notes, alarms and controls, which may explain an odd stretch. */
export function logCard(digests: readonly Digest[]): Content {
  const rows = digests.flatMap(({ session, notes }) =>
    notes
      .filter(({ kind }) => kind === 'note' || kind === 'alarm' || kind === 'control')
      .map((note) => [
        session.participant ?? session.id,
        clock(note.timeS),
        note.kind,
        html`<span class="prose">${noteText(note)}</span>`,
      ]),
  );
  if (rows.length === 0) return null;
  return html`<details class="card" ${rows.length <= 20 && html`open`}>
    <summary>
      <h3>Notes, alarms and controls</h3>
      <span>${rows.length}</span>
    </summary>
    ${table('Notes, alarms and controls', ['Participant', 'At', 'Kind', 'Text'], rows)}
  </details>`;
}
