import { mean, rollup } from 'd3-array';
import { creditLine } from '../../fvid/credit.js';
import { counted } from '../../text/counted.js';
import { clock, fixed, percent } from '../../text/numbers.js';
import type { ClipStudy } from '../clip-study.js';
import { LEAST_GREY_S, LEAST_TRACKED_SHARE } from '../contests.js';
import type { Digest } from '../digest.js';
import { measuresOver, sourceLabel } from '../panel.js';
import type { Scenery } from '../scenery.js';
import { type Content, type Html, html, table } from './html.js';
import { logCard } from './session-section.js';
import { known, twoPlaces } from './words.js';

export function qualitySection(digests: readonly Digest[], studies: ClipStudy[], problems: string[]): Html {
  const agreement = rollup(
    studies.flatMap(({ watches }) => watches),
    (watches) => mean(watches, ({ gazeAgreement }) => gazeAgreement),
    ({ showings }) => showings[0]!,
  );
  const hasPlaces = digests.some(({ session }) => session.study?.condition || session.groups?.length);
  const rows = digests.flatMap((digest) => {
    const { session, viewings } = digest;
    return (viewings.length > 0 ? viewings : [null]).map((viewing) => {
      const measures = viewing && measuresOver(viewing.showings);
      const tracked = measures?.trackedShare ?? 0;
      const doubts = [
        ...(measures && tracked < LEAST_TRACKED_SHARE ? ['mostly not tracked'] : []),
        ...(viewing && viewing.info.pupilUnit !== 'none' ? lightDoubts(digest) : []),
        ...(viewings.length > 1 ? ['source changed midway'] : []),
        ...session.flags,
      ];
      return [
        html`${session.participant ?? 'no code'} <small>${session.id}</small>`,
        ...(hasPlaces
          ? [[session.study?.condition, ...(session.groups ?? [])].filter(Boolean).join(', ')]
          : []),
        viewing ? sourceCell(sourceLabel(viewing.info)) : 'nothing was shown',
        known(measures?.shownS, clock),
        measures &&
          html`<span class="meter"><i style="width:${percent(tracked)}"></i></span>${percent(tracked)}`,
        known(measures?.awayShare, percent),
        known(measures?.blinksPerMin, fixed(0)),
        known(
          mean(viewing?.showings ?? [], (showing) => agreement.get(showing)),
          twoPlaces,
        ),
        html`<span class="prose"
          >${session.leftOut && html`<b class="bad">Not counted: ${session.leftOut}.</b> `}${doubts.join('; ')}</span
        >`,
      ];
    });
  });
  const heads = [
    'Participant',
    ...(hasPlaces ? ['Condition, groups'] : []),
    'Source',
    'Watched',
    'Tracked',
    'Looking away',
    'Blinks a minute',
    'Agreement in gaze',
    'Remarks',
  ];
  return html`<section id="quality">
    <h2>Data quality</h2>
    <div class="card">
      ${problems.map((problem) => html`<p class="warning">${problem}</p>`)}
      ${rows.length > 0 ? table('Sessions', heads, rows) : html`<p>There is no session yet.</p>`}
      <p class="note">
        Time that was paused or hidden is left out. Lost tracking counts as unknown, never as boredom. A
        viewer's eyes count for a video only if they were tracked for ${percent(LEAST_TRACKED_SHARE)} of it.
      </p>
    </div>
    ${logCard(digests)}
  </section>`;
}

function sourceCell(label: string): Html {
  const [name, detail] = label.split(/ (?=\()/);
  return html`${name} <small>${detail}</small>`;
}

function lightDoubts({ outline }: Digest): string[] {
  if (!outline.settings?.useLightCorrection) return ['light correction was off, so the pupil is not used'];
  return outline.greyS < LEAST_GREY_S ? ['no brightness sequence'] : [];
}

export function methodSection(
  digests: readonly Digest[],
  studies: ClipStudy[],
  { library, missing }: Scenery,
): Html {
  const distinct = (read: (digest: Digest) => string | number): string =>
    [...new Set(digests.map(read))].join(', ');
  const hashes = [...new Set(studies.map(({ clip }) => clip.hash))].filter((hash) => !missing.has(hash));
  const credits = hashes.flatMap((hash) => library.footage(hash).header.credit ?? []);
  const item = (term: string, text: Content): Html =>
    html`<div>
      <dt>${term}</dt>
      <dd>${text}</dd>
    </div>`;
  return html`<section id="method">
    <h2>How to read this</h2>
    <dl class="card">
      ${item('Attention', 'A fixed blend of gaze on objects beyond chance (50%), the corrected pupil (35%), looking away and blinks (7.5% each). 0 is the viewer’s own average, and a gap of 1 is roughly that between a clear favourite and an ordinary clip. Attention is not liking: distress holds the eyes too, and fast cutting holds back blinks.')}
      ${item('Winner', 'One outcome decides. For videos it is attention, or the first question where most viewers had no tracker. For conditions it is always the first question. The leader must beat every rival by more than its 95% interval, and by more than brightness could explain.')}
      ${item('Intervals', 'The viewer is the unit, never the sample. The order of viewing is taken out. Looking again after each new viewer, and stopping at the first winner, makes false winners likelier: fix the number beforehand.')}
      ${item('Objects', 'Dwell and time to first look come from each viewer’s first showing. The time runs from the object’s first frame, and is the median among those who looked. Chance is the share that aimless gaze near the centre would give.')}
      ${digests.length > 0 && item('Made from', `${counted(digests.length, 'session')}. Engine version ${distinct(({ session }) => session.engineVersion)}. Forecast model ${distinct(({ session }) => session.modelHash.slice(0, 12))}. This file holds personal data, and erasing a participant does not change it.`)}
      ${
        credits.length > 0 &&
        item(
          'Footage',
          credits.map((credit) => html`<p>${creditLine(credit)}. ${credit.sourceUrl}</p>`),
        )
      }
    </dl>
  </section>`;
}
