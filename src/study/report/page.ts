import { counted } from '../../text/counted.js';
import { clipStudies } from '../clip-study.js';
import { videoNames } from '../contests.js';
import type { Digest } from '../digest.js';
import type { Findings } from '../findings.js';
import type { Scenery } from '../scenery.js';
import type { Study } from '../study.js';
import { brightnessSection } from './brightness-section.js';
import { captionsSection, type SeenMoment } from './captions-section.js';
import { clipsSection } from './clips-section.js';
import { Html, html } from './html.js';
import { conditionsCard } from './measures-table.js';
import { methodSection, qualitySection } from './quality-section.js';
import { firstScreen, resultsSection } from './results-section.js';
import { ownRatings, sessionTimeline } from './session-section.js';
import { STYLE } from './style.js';
import type { Headline } from './verdict-words.js';

/** No script runs and nothing is fetched, whatever a name holds. */
const CONTENT_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

export interface PageContent {
  digests: Digest[];
  findings: Findings;
  headline: Headline;
  /** Also known for a single session of a study, which `findings` does not judge. */
  study: Study | null;
  scenery: Scenery;
  problems: string[];
  pictures: boolean;
  seen: SeenMoment[];
}

export async function renderPage(content: PageContent): Promise<string> {
  const { digests, findings, headline, scenery, problems, pictures } = content;
  const { study, panels } = findings;
  const only = !study && digests.length === 1 ? digests[0]! : null;
  const studies = panels.map(clipStudies);
  const sections = [];
  for (const [index, panel] of panels.entries()) {
    sections.push(
      html`<section id="eyes-${index}">
        <h2>${panel.label}</h2>
        <p class="note">
          ${counted(panel.members.length, 'viewer')}.
          ${panels.length > 1 && 'Nothing here is pooled with another source.'}
        </p>
        ${only && sessionTimeline(panel, panel.members[0]!)} ${brightnessSection(panel, findings)}
        ${study?.mode === 'stream' && conditionsCard(panel, study)}
        ${await clipsSection(panel, studies[index]!, { scenery, pictures, prefix: `clip-${index}` })}
      </section>`,
    );
  }
  const stills = new Map<string, string>();
  for (const [id, name] of study?.mode === 'comparison' && pictures ? videoNames(study.clips) : []) {
    const watched = studies.flat().find(({ clip }) => clip.id === id);
    const still = watched && (await import('./pictures.js')).stillOf(watched, scenery);
    if (still) stills.set(name, still);
  }
  const results = only ? ownRatings(only, content.study) : resultsSection(findings);
  const links = [
    !only && results && ['results', 'Results'],
    panels.length > 0 && ['brightness-0', 'Brightness'],
    panels.length > 0 && ['clip-0', 'Clips'],
    content.seen.length > 0 && ['captions', 'What was seen'],
    ['quality', 'Data quality'],
    ['method', 'How to read this'],
  ].filter((link) => Array.isArray(link));
  const title = study?.name ?? (only ? `Session ${only.session.id}` : counted(digests.length, 'session'));
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="${CONTENT_POLICY}" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Fovea report</title>
        ${new Html(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <header>
          <div>
            <p class="brand">Fovea report</p>
            <h1>${title}</h1>
            <p class="note">${factsOf(content, only)}</p>
          </div>
          <nav>${links.map(([id, name]) => html`<a href="#${id}">${name}</a>`)}</nav>
        </header>
        <main>
          ${firstScreen(findings, headline, stills)} ${results} ${sections}
          ${captionsSection(content.seen, digests.length)}
          ${qualitySection(digests, studies.flat(), problems)}
          ${methodSection(digests, studies.flat(), scenery)}
        </main>
      </body>
    </html>`.markup;
}

function factsOf({ digests, findings, study, problems }: PageContent, only: Digest | null): string {
  const days = [
    ...new Set([digests[0], digests.at(-1)].map((digest) => digest?.session.startedAt.slice(0, 10))),
  ];
  const design =
    study?.mode === 'comparison'
      ? counted(study.clips.length, 'video')
      : study && counted(study.conditions.length, 'condition');
  const leftOut = digests.length - findings.counted.length;
  const facts = only
    ? [
        only.session.participant && `Participant ${only.session.participant}`,
        study?.name,
        `policy ${only.session.policy}`,
      ]
    : [
        design,
        counted(new Set(findings.counted.map(({ session }) => session.viewer)).size, 'viewer'),
        leftOut > 0 && `${counted(leftOut, 'session')} not counted`,
      ];
  return [
    ...facts,
    problems.length > 0 && `${counted(problems.length, 'file')} could not be read`,
    days.join(' to '),
  ]
    .filter(Boolean)
    .join(' · ');
}
