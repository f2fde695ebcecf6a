import { counted } from '../../text/counted.js';
import { finePercent, fixed, type Format, percent, signed } from '../../text/numbers.js';
import { conditionContest, entrantsOf } from '../contests.js';
import { estimateKnown } from '../estimates.js';
import { measuresOver, type Member, type Panel } from '../panel.js';
import type { Study } from '../study.js';
import type { Measures } from '../sums.js';
import { judge } from '../verdict.js';
import { type Content, html, table } from './html.js';
import { inCell, pupilFormat } from './words.js';

interface Measure {
  name: string;
  format: Format;
  read(measures: Measures, member: Member): number | null;
}

function measuresFor({ pupilUnit, members }: Panel, isCentred: boolean): Measure[] {
  const size = pupilFormat(pupilUnit);
  const pupil = (name: string, key: 'pupil' | 'lightPupil' | 'correctedPupil'): Measure => ({
    name,
    format: isCentred || key === 'correctedPupil' ? signed(size) : size,
    read: (measures, { usual, pupilScale }) =>
      measures[key] === null ? null : (measures[key] - (isCentred ? usual[key]! : 0)) * pupilScale,
  });
  const measures: Measure[] = [
    { name: 'Brightness', format: finePercent, read: ({ luminance }) => luminance },
    pupil('Raw pupil', 'pupil'),
    pupil('Due to light and drift', 'lightPupil'),
    pupil('Corrected pupil', 'correctedPupil'),
    { name: 'Gaze on objects, beyond chance', format: percent, read: ({ objectPull }) => objectPull },
    { name: 'Looking away', format: finePercent, read: ({ awayShare }) => awayShare },
    { name: 'Blinks a minute', format: fixed(1), read: ({ blinksPerMin }) => blinksPerMin },
  ];
  return measures.filter(({ read }) => members.some((member) => read(member.usual, member) !== null));
}

/** The parts of attention for each video or topic, beside its brightness. */
export function measuresTable(panel: Panel, study: Study | null): Content {
  const measures = measuresFor(panel, true);
  const rows = entrantsOf(panel, study).map(({ name, holds }) => {
    const seen = panel.members.map((member) => ({
      member,
      own: measuresOver(member.showings.filter(holds)),
    }));
    const cells = measures.map(({ read, format }, column) => {
      const estimate = estimateKnown(seen.map(({ member, own }) => read(own, member)));
      // Everyone saw the same brightness, so an interval on it says nothing.
      return column === 0 && estimate ? format(estimate.mean) : inCell(estimate, format);
    });
    return [name, ...cells];
  });
  const heads = [study?.mode === 'comparison' ? 'Video' : 'Topic', ...measures.map(({ name }) => name)];
  return html`${table('What attention is made of', heads, rows)}
    <p class="note">
      Brightness is linear luminance, as a share of white. Pupils are measured from each viewer's own mean.
      Small figures are 95% intervals over viewers.
    </p>`;
}

/** The eye measures of a stream study's conditions, with the widest gap in each. */
export function conditionsCard(panel: Panel, study: Study): Content {
  const groups = [...new Set(panel.members.flatMap((member) => member.groups))].sort();
  const tableOf = (members: Member[]): Content => {
    const rows = measuresFor(panel, false).map(({ name, format, read }) => {
      const values = members.map((member) => ({ digest: member.digest, value: read(member.usual, member) }));
      const { standings, leads } = judge(conditionContest(study, values));
      const lead = leads.find(({ rival }) => rival === standings.at(-1)!.name);
      const means = study.conditions.map(
        (condition) => standings.find((one) => one.name === condition.name)?.estimate,
      );
      const gap = lead && html`${standings[0]!.name} over ${lead.rival}: ${inCell(lead.gap, signed(format))}`;
      return [name, ...means.map((estimate) => inCell(estimate, format)), gap];
    });
    const heads = study.conditions.map(({ name, policy }) => {
      const viewers = members.filter(({ digest }) => digest.session.study?.condition === name).length;
      return html`${name} <small>${policy}, ${counted(viewers, 'viewer')}</small>`;
    });
    return table('Eye measures by condition', ['Measure', ...heads, 'Widest gap'], rows);
  };
  return html`<div class="card">
    <h3>Eye measures by condition</h3>
    <p class="note">
      An adaptive stream steers by these same signals, so a rise in them does not show that people liked it
      more. If one condition's stream was darker, the first row shows it.
    </p>
    ${tableOf(panel.members)}
    ${groups.map(
      (group) =>
        html`<details>
          <summary>Group: ${group}</summary>
          ${tableOf(panel.members.filter((member) => member.groups.includes(group)))}
        </details>`,
    )}
  </div>`;
}
