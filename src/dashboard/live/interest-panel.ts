import type { Outlook, TopicBelief } from '../../engine/messages.js';
import { clamp } from '../../math/scalar.js';
import { find, make, place } from '../dom.js';

const SCALE_LIMIT = 2;
const SHOWN_TOPICS = 12;
const ATTENTION_TEXTS: Record<Outlook['attention'], string> = {
  holding: 'attention is holding',
  falling: 'attention is falling',
  'forecast-to-fall': 'attention is forecast to fall',
  unknown: 'no evidence just now',
};

export function showInterest(outlook: Outlook | null): void {
  const topics = (outlook?.topics ?? []).toSorted((a, b) => b.interest.mean - a.interest.mean);
  const more = topics.length > SHOWN_TOPICS ? ` · the top ${SHOWN_TOPICS} of ${topics.length} topics` : '';
  find('attention').textContent = outlook && ATTENTION_TEXTS[outlook.attention] + more;
  // By name, so that rows stay put while values change.
  const shown = topics.slice(0, SHOWN_TOPICS).sort((a, b) => a.topic.localeCompare(b.topic));
  find('topics').replaceChildren(...shown.map(topicRow));
}

function topicRow({ topic, interest: { mean, sd }, satiation, watchedS }: TopicBelief): HTMLElement {
  const scale = make(
    'div',
    { className: 'scale' },
    span('bar', 0, mean),
    span('whisker', mean - sd, mean + sd),
  );
  const numbers = [
    `${mean.toFixed(2)} ± ${sd.toFixed(2)}`,
    satiation.toFixed(2),
    `${Math.round(watchedS)} s`,
  ];
  return make(
    'tr',
    {},
    make('td', {}, topic),
    make('td', {}, scale),
    ...numbers.map((text) => make('td', { className: 'number' }, text)),
  );
}

function span(className: string, from: number, to: number): HTMLElement {
  const share = (value: number): number => clamp(0.5 + value / (2 * SCALE_LIMIT), 0, 1);
  return place(make('div', { className }), {
    left: share(Math.min(from, to)),
    width: Math.abs(share(to) - share(from)),
  });
}
