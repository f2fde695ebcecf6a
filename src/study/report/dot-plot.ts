import { ticks } from 'd3-array';
import { counted } from '../../text/counted.js';
import { type Format } from '../../text/numbers.js';
import type { Finding } from '../findings.js';
import type { Verdict } from '../verdict.js';
import { along, type Domain, domainOf } from './chart.js';
import { type Html, html } from './html.js';
import { inCell, points, twoPlaces } from './words.js';

const MOST_DOTS = 150;

function formatOf({ question }: Finding): Format {
  return question ? twoPlaces : points;
}

/** Each contender's mean with its interval, over a dot for each viewer. `stills` are pictures by contender. */
export function dotPlot(finding: Finding, verdict: Verdict, stills?: Map<string, string>): Html {
  const { question } = finding;
  const everyone = finding.verdict.standings.flatMap(({ scores }) => scores.map(({ value }) => value));
  const domain: Domain = question ? [0.7, question.points + 0.3] : domainOf(everyone, [-0.5, 0.5]);
  const marks = question ? Array.from({ length: question.points }, (_, at) => at + 1) : ticks(...domain, 6);
  const x = (value: number): string => `${along(domain, value)}%`;
  const grid = marks.map(
    (at) => html`<line class="${at === 0 ? 'zero' : 'grid'}" x1="${x(at)}" x2="${x(at)}" y2="100%" />`,
  );

  const rows = verdict.standings.map(({ name, scores, estimate }) => {
    const dots = scores
      .map(({ value }) => value)
      .slice(0, scores.length > 1 ? MOST_DOTS : 0)
      .sort((a, b) => a - b)
      // The golden ratio spreads equal answers evenly.
      .map(
        (value, at) =>
          html`<circle
            class="dot"
            cx="${x(value)}"
            cy="${Math.round(15 + 70 * ((at * 0.618) % 1))}%"
            r="3"
          />`,
      );
    const { mean, low, high, viewers } = estimate;
    const still = stills?.get(name);
    return html`<div class="standing ${name === verdict.winner ? 'won' : ''}">
      <div class="who">
        ${still && html`<img src="${still}" alt="" />`}<span
          ><b>${name}</b><small>${counted(viewers, 'viewer')}</small></span
        >
      </div>
      <svg aria-hidden="true">
        ${grid}${dots}
        ${low !== null && html`<line class="interval" x1="${x(low)}" x2="${x(high!)}" y1="50%" y2="50%" />`}
        <circle class="mean" cx="${x(mean)}" cy="50%" r="7" />
      </svg>
      <div class="figure">${inCell(estimate, formatOf(finding))}</div>
    </div>`;
  });
  const labels = marks.map((at) => html`<text x="${x(at)}" y="15">${String(at).replace('-', '−')}</text>`);
  const [less, more] = question ? [question.low, question.high] : ['less attention', 'more attention'];
  return html`<div class="dots">
    ${rows}
    <div class="standing scale">
      <span></span>
      <div>
        <svg class="axis" height="20" aria-hidden="true">${labels}</svg>
        <p class="ends"><span>← ${less}</span><span>${more} →</span></p>
      </div>
    </div>
  </div>`;
}
