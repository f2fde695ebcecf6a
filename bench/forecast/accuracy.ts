import { Audience } from '../../src/lstm/audience.js';
import { type Forecaster, openForecaster } from '../../src/lstm/forecaster.js';
import type { TrainingOptions } from '../../src/lstm/train.js';
import { foldModel } from './models.js';
import { forecastAll, type Forecasts, type Traced, withoutLight } from './product.js';
import { FOLDS } from './protocol.js';
import { type DataSet, type Folders, openDataSet, Report } from './report.js';

const folds = [...Array(FOLDS).keys()];

export async function measureShipped(folders: Folders) {
  const shipped = await openForecaster();
  const ceap = await openDataSet('ceap', folders);
  const report = new Report('Shipped model on CEAP, mm', ceap);
  for (const [light, viewings] of [
    ['no light', withoutLight(ceap.viewings)],
    ['light', ceap.viewings],
  ] as const) {
    const scores = [];
    for (const learn of ['nothing', 'means', 'all'] as const) {
      scores.push(report.add(`${light}, learn ${learn}`, await forecastAll(shipped, viewings, { learn })));
    }
    report.compare(`Learning the viewer, ${light}`, scores[2], scores[0]);
    report.compare(`The correction alone, ${light}`, scores[2], scores[1]);
    const strangers = viewings.map((viewing) => ({
      ...viewing,
      viewer: `${viewing.viewer} ${viewing.trace.clip}`,
    }));
    report.add(`${light}, each clip as a new viewer`, await forecastAll(shipped, strangers));
  }
  report.add(
    'light and audience',
    await forecastAll(shipped, ceap.viewings, { audience: new Audience(ceap.viewings) }),
  );
  report.print();

  const diem = await openDataSet('diem', folders);
  const diemReport = new Report('Shipped model on DIEM, %', diem);
  diemReport.add('no light', await forecastAll(shipped, diem.viewings));
  diemReport.add(
    'audience',
    await forecastAll(shipped, diem.viewings, { audience: new Audience(diem.viewings) }),
  );
  diemReport.print();

  // The shipped model has seen all of EDVAM, so its recipe is run again for each fold, with the default seed.
  await crossValidate(
    'Shipped recipe on EDVAM, %',
    await openDataSet('edvam', folders),
    { simulateLight: true },
    { 'no light': forecastAll },
  );
}

export async function measureCeap(folders: Folders) {
  const ceap = await openDataSet('ceap', folders);
  const audience = new Audience(ceap.viewings);
  await crossValidate(
    'Trained on CEAP, mm',
    ceap,
    {},
    {
      'no light': (model, viewings) => forecastAll(model, withoutLight(viewings)),
      'light, films not recognised': (model, viewings) =>
        forecastAll({ ...model, card: { ...model.card, films: [] } }, viewings),
      light: forecastAll,
      'light and audience': (model, viewings) => forecastAll(model, viewings, { audience }),
    },
  );
}

export async function measureDiem(folders: Folders) {
  const diem = await openDataSet('diem', folders);
  const audience = new Audience(diem.viewings);
  await crossValidate(
    'Trained on DIEM, %',
    diem,
    {},
    {
      'no audience': forecastAll,
      audience: (model, viewings) => forecastAll(model, viewings, { audience }),
    },
  );
}

export async function measureNewClips(folders: Folders) {
  const ceap = await openDataSet('ceap', folders);
  const { viewings, viewerFold, clipFold } = ceap;
  const kept: Forecasts = new Map();
  for (const [viewers, clips] of folds.flatMap((viewers) => folds.map((clips) => [viewers, clips]))) {
    const others = viewings.filter(
      ({ trace }) => viewerFold.get(trace.viewer) !== viewers && clipFold.get(trace.clip) !== clips,
    );
    const model = await foldModel(`ceap-${viewers}-clips-${clips}`, others);
    // A viewer is learnt over all that they watched, but only the new clips are scored.
    const all = await forecastAll(
      model,
      viewings.filter(({ viewer }) => viewerFold.get(viewer) === viewers),
    );
    for (const [trace, forecasts] of all) if (clipFold.get(trace.clip) === clips) kept.set(trace, forecasts);
    await model.close();
  }
  const report = new Report('Trained on CEAP, new clips, mm', ceap, true);
  report.add('light', kept);
  report.print();
}

type Use = (model: Forecaster, viewings: Traced[]) => Promise<Forecasts>;

async function crossValidate(
  title: string,
  set: DataSet,
  options: TrainingOptions,
  uses: Record<string, Use>,
) {
  const gathered = new Map(Object.keys(uses).map((name) => [name, new Map() as Forecasts]));
  for (const fold of folds) {
    const isTested = ({ viewer }: Traced) => set.viewerFold.get(viewer) === fold;
    const model = await foldModel(
      `${set.name}-${fold}`,
      set.viewings.filter((viewing) => !isTested(viewing)),
      options,
    );
    for (const [name, use] of Object.entries(uses)) {
      for (const [trace, forecasts] of await use(model, set.viewings.filter(isTested)))
        gathered.get(name).set(trace, forecasts);
    }
    await model.close();
  }
  const report = new Report(title, set);
  for (const [name, forecasts] of gathered) report.add(name, forecasts);
  report.print();
}
