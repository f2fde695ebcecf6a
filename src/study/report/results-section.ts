import { counted } from '../../text/counted.js';
import type { Finding, Findings } from '../findings.js';
import { judge, type Verdict, withinGroup } from '../verdict.js';
import { briefBrightnessAnswer } from './brightness-section.js';
import { dotPlot } from './dot-plot.js';
import { type Content, type Html, html, table } from './html.js';
import { type Headline, OUTCOME_WORDS, verdictTitle } from './verdict-words.js';
import { inCell, points, twoPlaces } from './words.js';

const MOST_ON_FIRST_SCREEN = 5;

/** What a reader sees without scrolling. */
export function firstScreen(findings: Findings, headline: Headline, stills: Map<string, string>): Html {
  const { deciding, study, all, panels } = findings;
  const shown = deciding ?? (study ? null : all[0]);
  const others = all.filter((finding) => deciding && finding !== deciding && isComparable(finding, findings));
  const tone = headline.winner !== null ? 'won' : deciding ? 'close' : '';
  const panel = shown?.panel ?? panels[0];
  const aside = (label: string, content: Content): Html =>
    html`<div>
      <dt>${label}</dt>
      <dd>${content}</dd>
    </div>`;
  return html`<section id="verdict" class="card verdict ${tone}">
    ${headline.isTest && html`<p class="warning">A test run with simulated or recorded eyes. It says nothing about real viewers.</p>`}
    <h2>${headline.title}</h2>
    <p class="detail">${headline.detail}</p>
    ${shown && dotPlot(shown, { ...shown.verdict, standings: shown.verdict.standings.slice(0, MOST_ON_FIRST_SCREEN) }, stills)}
    <dl>
      ${
        shown &&
        aside(
          deciding ? 'Decided by' : 'Measured by',
          html`<p>${outcomeName(shown, findings)}</p>
            <p>${shown.source}, ${counted(shown.viewers, 'viewer')}.</p>`,
        )
      }
      ${panel && aside('Was it just brightness?', html`${briefBrightnessAnswer(panel, findings)} <a href="#brightness-${panels.indexOf(panel)}">See why</a>`)}
      ${
        others.length > 0 &&
        aside(
          'Other outcomes',
          others.slice(0, 3).map(
            (other) =>
              html`<p>
                ${outcomeName(other, findings)}${other.isTest && !headline.isTest && ' (test runs)'}:
                <b>${plainResult(other.verdict)}</b>
              </p>`,
          ),
        )
      }
    </dl>
  </section>`;
}

export function resultsSection(findings: Findings): Content {
  const { all, deciding } = findings;
  const groups = [...new Set(findings.counted.flatMap(({ session }) => session.groups ?? []))].sort();
  const ordered = [...all.filter((one) => one === deciding), ...all.filter((one) => one !== deciding)];
  const cards = ordered.map(
    (finding) =>
      html`<div class="card">
        <h3>
          ${outcomeName(finding, findings)}
          ${deciding && html`<span class="tag">${finding === deciding ? 'decides' : 'does not decide'}</span>`}
        </h3>
        <p class="note">${finding.source}, ${counted(finding.viewers, 'viewer')}.</p>
        ${dotPlot(finding, finding.verdict)} ${leadTable(finding.verdict, !finding.question)}
        ${groups.length > 0 && groupSplit(finding, groups)}
      </div>`,
  );
  if (cards.length === 0) return null;
  return html`<section id="results">
    <h2>Results</h2>
    <p class="note">
      Large dots are means, bars are 95% intervals over viewers, and small dots are viewers. Two bars can
      overlap while the gap is clear, since a gap is measured within each viewer or pair.
    </p>
    ${cards}
  </section>`;
}

function outcomeName({ question, panel }: Finding, { study }: Findings): string {
  if (question) return `“${question.text}”`;
  const name = panel?.info.source === 'pointer' ? 'Pointing' : 'Attention';
  return study?.mode === 'comparison' ? name : `${name} by topic`;
}

function isComparable({ question }: Finding, { study }: Findings): boolean {
  return question !== null || study?.mode === 'comparison';
}

function plainResult(verdict: Verdict): string {
  return verdict.winner === null ? verdictTitle(verdict).toLowerCase() : `${verdict.winner} leads clearly`;
}

function leadTable({ standings, leads }: Verdict, isAttention: boolean): Content {
  if (leads.every(({ outcome }) => outcome === 'too few')) return null;
  return table(
    'The leader against each rival',
    [
      `${standings[0]!.name} less…`,
      'Gap',
      'Compared',
      ...(isAttention ? ['Brightness could explain'] : []),
      'Outcome',
    ],
    leads.map(({ rival, gap, isPaired, lightAllowance, outcome }) => [
      rival,
      inCell(gap, points),
      gap && counted(gap.viewers, isPaired ? 'pair' : 'separate viewer') + (isPaired ? ' of scores' : ''),
      ...(isAttention ? [`up to ${twoPlaces(lightAllowance)}`] : []),
      OUTCOME_WORDS[outcome],
    ]),
  );
}

function groupSplit(finding: Finding, groups: string[]): Html {
  const parts = groups.map((group) => {
    const verdict = judge(withinGroup(finding.contest, group));
    if (verdict.standings.length === 0) return null;
    return html`<div>
      <h5>${group}: <span>${plainResult(verdict)}</span></h5>
      ${dotPlot(finding, verdict)}
    </div>`;
  });
  return html`<h4>By group</h4>
    <p class="note">Each split is one more chance of a false lead. Take these as hints for the next study.</p>
    <div class="split">${parts}</div>`;
}
