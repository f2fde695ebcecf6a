import { greatest, least, mean } from 'd3-array';
import { heatColour } from '../../plots/heatmap.js';
import { counted } from '../../text/counted.js';
import { clock, fixed, percent } from '../../text/numbers.js';
import type { ClipStudy } from '../clip-study.js';
import { videoNames } from '../contests.js';
import type { Panel } from '../panel.js';
import type { Scenery } from '../scenery.js';
import { chart, timeAxis } from './chart.js';
import { type Content, type Html, html, table } from './html.js';
import type { Picture } from './pictures.js';
import { shareScales, timeLanes, type TimeLanes } from './time-lanes.js';
import { inCell, known, points, twoPlaces } from './words.js';

/** These keep a report on a large library to a few megabytes. The exported tables hold every clip. */
const MOST_CHARTED_CLIPS = 200;
const MOST_PICTURED_CLIPS = 50;
const MOST_OPEN_CLIPS = 6;
const MOST_OBJECTS = 20;
const seconds = fixed(1, '\u00a0s');

export interface ClipsOptions {
  scenery: Scenery;
  /** Makes anchors unique among panels. */
  prefix: string;
  /** False leaves every frame of the footage out. */
  pictures: boolean;
}

export async function clipsSection(panel: Panel, studies: ClipStudy[], options: ClipsOptions): Promise<Html> {
  const { scenery, prefix } = options;
  const charted = studies.slice(0, MOST_CHARTED_CLIPS);
  const pictured = new Set(
    panel.info.gazeSpace === 'picture' && options.pictures ? charted.slice(0, MOST_PICTURED_CLIPS) : [],
  );
  charted.sort((a, b) => (b.attention?.mean ?? -1e9) - (a.attention?.mean ?? -1e9));
  const names = videoNames(charted.map(({ clip }) => clip));
  const charts = charted.map(({ watches }) => timeLanes(watches, panel));
  shareScales(charts);

  const cards = [];
  for (const [index, study] of charted.entries()) {
    const pictures = pictured.has(study)
      ? await (
          await import('./pictures.js')
        ).heatmapsOf(study, pictured.size <= MOST_OPEN_CLIPS ? 7 : 3, scenery)
      : [];
    const name = names.get(study.clip.id)!;
    cards.push(
      html`<details class="card" ${(charted.length <= MOST_OPEN_CLIPS || index === 0) && html`open`}>
        <summary>
          <h3>${name}</h3>
          <span
            >${study.clip.topic} · ${counted(study.watches.length, 'viewer')} · attention
            ${known(study.attention?.mean, points)}</span
          >
        </summary>
        <div id="${prefix}-${index}">
          ${timeline(charts[index]!)}${gallery(pictures, name)}${objectTable(study)}
        </div>
      </details>`,
    );
  }
  const rows = charted.map(({ clip, watches, watchedS, attention }, index) => [
    html`<a href="#${prefix}-${index}">${names.get(clip.id)}</a>`,
    clip.topic,
    watches.length,
    clock(watchedS),
    inCell(attention, points),
    known(
      mean(watches, ({ gazeAgreement }) => gazeAgreement),
      twoPlaces,
    ),
    known(
      mean(watches, ({ pupilAgreement }) => pupilAgreement),
      twoPlaces,
    ),
  ]);
  const heads = [
    'Clip',
    'Topic',
    'Viewers',
    'Watched',
    'Attention',
    'Agreement in gaze',
    'Agreement in pupil',
  ];
  return html`<div class="card" id="${prefix}">
      <h3>Clips, and agreement between viewers</h3>
      ${table('Clips', heads, rows)}
      <p class="note">
        Agreement is each viewer's correlation with the mean of the others, averaged: 0 is none, and 1 is
        complete. Gaze agrees when a clip leads the eyes. The pupil is the corrected one.
        ${studies.length > charted.length && `These are the ${charted.length} most watched of ${counted(studies.length, 'clip')}. "fovea export" gives them all.`}
        ${pictured.size > 0 && pictured.size < charted.length && `The ${pictured.size} most watched have heatmaps.`}
      </p>
    </div>
    ${cards}`;
}

function timeline({ domain, lanes }: TimeLanes): Html {
  const measured = lanes[0]!.series[0]!.points.filter(({ value }) => value);
  const [peak, trough] = [greatest, least].map((pick) => pick(measured, ({ value }) => value!.mean));
  return html`${chart(timeAxis(domain, clock), lanes, clock)}
    <p class="note">
      ${peak && trough && `Attention was highest at ${clock(peak.x)} and lowest at ${clock(trough.x)} of the source.`}
      ${measured.some(({ value }) => value!.low !== null) ? 'The band is a 95% interval over viewers; a bump within it may be chance.' : 'One second of one viewer is mostly noise.'}
    </p>`;
}

function gallery(pictures: Picture[], name: string): Content {
  if (pictures.length === 0) return null;
  const ramp = [0.15, 0.33, 0.67, 1].map(heatColour).join(',');
  const figures = pictures.map(({ atS, url }) => {
    const when = atS === null ? 'Whole clip' : clock(atS);
    return html`<figure>
      <img src="${url}" alt="Heatmap of gaze on ${name}: ${when}" />
      <figcaption>${when}</figcaption>
    </figure>`;
  });
  return html`<p class="legend">
      <b>Where they looked</b
      ><span>less <i class="ramp" style="background:linear-gradient(90deg,${ramp})"></i> more</span
      ><span>White boxes are tracked, and green ones drawn by hand.</span>
    </p>
    <div class="gallery">${figures}</div>`;
}

function objectTable({ objects }: ClipStudy): Content {
  if (objects.length === 0) return null;
  const rows = objects
    .slice(0, MOST_OBJECTS)
    .map((object) => [
      html`${object.label} ${object.isDrawn && html`<span class="tag">drawn</span>`}`,
      seconds(object.inViewS),
      `${object.lookers} of ${object.viewers}`,
      known(object.firstLookS, seconds),
      inCell(object.dwellS, seconds),
      html`<span class="meter"
          ><i style="width:${percent(object.dwellShare.mean)}"></i
          ><b style="left:${percent(object.chanceShare)}"></b></span
        >${percent(object.dwellShare.mean)}`,
      percent(object.chanceShare),
      fixed(1)(object.visits),
    ]);
  const heads = [
    'Object',
    'In view',
    'Looked at by',
    'Time to first look',
    'Dwell',
    'Share of gaze',
    'By chance',
    'Visits',
  ];
  return table('Objects', heads, rows);
}
