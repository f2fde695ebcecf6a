import { extent, max, mean } from 'd3-array';
import { counted } from '../../text/counted.js';
import { finePercent, percent, signed } from '../../text/numbers.js';
import { lightDependence, type LightDependence } from '../brightness.js';
import { attentionContest, entrantsOf, LEAST_GREY_S, LIGHT_DOUBT } from '../contests.js';
import type { Findings } from '../findings.js';
import { measuresOver, type Panel } from '../panel.js';
import type { Study } from '../study.js';
import { lightLevel } from '../sums.js';
import { judge } from '../verdict.js';
import { chart, type Domain, domainOf } from './chart.js';
import { type Content, type Html, html } from './html.js';
import { measuresTable } from './measures-table.js';
import { quoted } from './verdict-words.js';
import { inWords, points, pupilFormat, twoPlaces } from './words.js';

/** With one viewer there is no interval, so the share of the slope that is left must answer. */
const MOST_SLOPE_LEFT = 0.25;
const LUMINANCE_TICKS = [0, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1];

/** For the first screen: the answer about whatever decided. */
export function briefBrightnessAnswer(panel: Panel, findings: Findings): string {
  const { deciding, study } = findings;
  if (!deciding?.question) return brightnessAnswer(panel, findings);
  const shown =
    study!.mode === 'stream'
      ? conditionBrightness(panel, study!)
      : entrantsOf(panel, study).map(
          ({ holds }) =>
            measuresOver(panel.members.flatMap(({ showings }) => showings.filter(holds))).luminance,
        );
  const [darkest, brightest] = extent(shown, (luminance) => luminance);
  const span =
    darkest === undefined
      ? ''
      : ` The darkest averaged ${percent(darkest)} of white, and the brightest ${percent(brightest!)}.`;
  return `Not through the pupil, since ratings decided.${span}`;
}

function conditionBrightness({ members }: Panel, { conditions }: Study): (number | undefined)[] {
  return conditions.map(({ name }) =>
    mean(members, ({ digest, usual }) => (digest.session.study?.condition === name ? usual.luminance : null)),
  );
}

/** The answer about attention, in a sentence or two. */
function brightnessAnswer(panel: Panel, { all }: Findings): string {
  const finding = all.find((one) => one.panel === panel);
  const hasPupil = panel.members.some(({ usual }) => usual.pupil !== null);
  const lead = finding?.verdict.leads[0];
  if (!hasPupil || !lead?.gap || lead.outcome === 'too few' || lead.outcome === 'one order')
    return pupilAnswer(panel);
  const allowance = twoPlaces(max(finding!.verdict.leads, ({ lightAllowance }) => lightAllowance)!);
  if (lead.outcome === 'clear') {
    return `No. Light is taken out of the pupil, and the lead of ${quoted(finding!.verdict.standings[0]!.name)} stands even after allowing ${allowance} for error in that correction.`;
  }
  if (lead.outcome === 'within brightness') {
    return `It could be. An error in the light correction could account for ${twoPlaces(lead.lightAllowance)} of the gap, so no winner is named.`;
  }
  return `There is no clear lead for it to explain. ${pupilAnswer(panel)}`;
}

export function brightnessSection(panel: Panel, findings: Findings): Html {
  const dependence = lightDependence(panel);
  const uncalibrated = panel.members.filter(({ digest }) => digest.outline.greyS < LEAST_GREY_S).length;
  const hasPupil = panel.info.pupilUnit !== 'none';
  return html`<div class="card" id="brightness-${findings.panels.indexOf(panel)}">
    <h3>Was it all just brightness?</h3>
    <p class="answer">${brightnessAnswer(panel, findings)}</p>
    <div class="beside">
      <ul>
        ${hasPupil && html`<li>Light moves the pupil several times more than interest does. Attention uses only what the pupil did beyond each viewer's own response to light, and slow drift.</li>`}
        ${dependence && slopeFacts(dependence, panel)} ${hasPupil && withoutPupil(panel, findings)}
        ${
          hasPupil &&
          html`<li>
            A lead must survive the correction being wrong, for every viewer alike, by
            ${percent(LIGHT_DOUBT.measured)} of a usual pupil's response.
            ${uncalibrated > 0 && `${counted(uncalibrated, 'viewer')} did not see the brightness sequence, and for them it is ${percent(LIGHT_DOUBT.assumed)}.`}
          </li>`
        }
        <li>
          People may also truly prefer a brighter or darker picture. Only clips of equal brightness can rule
          that out.
        </li>
      </ul>
      ${dependence && dependenceChart(dependence, panel)}
    </div>
    ${measuresTable(panel, findings.study)}
  </div>`;
}

function pupilAnswer(panel: Panel): string {
  if (panel.members.every(({ usual }) => usual.pupil === null))
    return 'No pupil enters these figures, so its reflex to light cannot.';
  const dependence = lightDependence(panel);
  if (!dependence) return 'Brightness hardly varied, or the viewing was too short to tell.';
  const { rawSlope, correctedSlope } = dependence;
  const size = pupilFormat(panel.pupilUnit);
  const slopes = `A tenfold rise in light moved the raw pupil by ${signed(size)(rawSlope.mean)}, and the corrected pupil by ${signed(size)(correctedSlope.mean)}`;
  if (correctedSlope.low === null) {
    const left = Math.abs(correctedSlope.mean / rawSlope.mean);
    return `${left < MOST_SLOPE_LEFT ? 'Mostly not' : 'It could be'}. ${slopes}.`;
  }
  const isLeft = correctedSlope.low > 0 || correctedSlope.high! < 0;
  return `${slopes}${isLeft ? ': a trace of light, or a real taste, remains' : ', which is within chance of none'}.`;
}

function slopeFacts({ rawSlope, correctedSlope }: LightDependence, { pupilUnit }: Panel): Html {
  const size = signed(pupilFormat(pupilUnit));
  return html`<li>
    For a tenfold rise in light, the raw pupil changed by ${inWords(rawSlope, size)}, and the corrected pupil
    by ${inWords(correctedSlope, size)}.
  </li>`;
}

function withoutPupil(panel: Panel, { study }: Findings): Content {
  if (panel.info.gazeSpace !== 'picture') return null;
  const { standings, leads, winner } = judge(
    attentionContest(panel, entrantsOf(panel, study), { withPupil: false }),
  );
  const [lead] = leads;
  if (!lead?.gap || lead.outcome === 'too few') return null;
  return html`<li>
    With the pupil left out altogether, gaze and blinks put ${quoted(standings[0]!.name)} ahead of
    ${quoted(lead.rival)} by ${inWords(lead.gap, points)}:
    ${winner === null ? 'too close to call' : 'a clear lead'}.
  </li>`;
}

function dependenceChart({ bands }: LightDependence, { pupilUnit }: Panel): Html {
  const domain: Domain = domainOf(bands.map(({ luminance }) => lightLevel(luminance)));
  const ticks = LUMINANCE_TICKS.map((luminance) => ({
    at: lightLevel(luminance),
    label: percent(luminance),
  }));
  const series = (['raw', 'corrected'] as const).map((name) => ({
    name,
    colour: name,
    points: bands.map((band) => ({ x: lightLevel(band.luminance), value: band[name] })),
  }));
  const lane = {
    title: 'Pupil against screen brightness',
    heightPx: 190,
    domain: domainOf(bands.flatMap(({ raw, corrected }) => [raw.mean, corrected.mean])),
    format: signed(pupilFormat(pupilUnit)),
    series,
  };
  const luminances = new Map(bands.map(({ luminance }) => [lightLevel(luminance), luminance]));
  const axis = { domain, ticks: ticks.filter(({ at }) => at >= domain[0] && at <= domain[1]) };
  return chart(axis, [lane], (level) => `${finePercent(luminances.get(level)!)} of white`);
}
