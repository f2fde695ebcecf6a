import { join } from 'node:path';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { refuseToOverwrite, refuseToReplaceData } from '../../src/files/overwrite.js';
import { folderWith } from '../support/pupil.js';

test("an older result may be replaced, whatever names the input, but not the input or Fovea's own data", () => {
  const folder = folderWith({ 'run.json': '', 'library.sqlite': '' });
  const [run, library] = ['run.json', 'library.sqlite'].map((name) => join(folder, name));
  refuseToOverwrite(run, ['last', `${run}/below`, 'words '.repeat(100)]);
  expect(() => refuseToOverwrite(run, ['last', `${folder}/./run.json`])).toThrow('is the input');
  expect(() => refuseToOverwrite(library, [run])).toThrow("Fovea's own data");
});

test('in a home, only a file of the user is replaced, or a model by training', () => {
  const stored = ['codes.json', 'station-left.json', 'studies/study-a.json', 'models/lab.onnx'];
  const home = locateHome(
    folderWith(Object.fromEntries([...stored, 'studies.csv'].map((name) => [name, '']))),
  );
  for (const name of [...stored, 'studies'])
    expect(() => refuseToReplaceData(join(home.root, name), home), name).toThrow("Fovea's own data");
  refuseToReplaceData(join(home.root, 'studies.csv'), home);
  refuseToReplaceData(join(home.models, 'lab.onnx'), home, { mayReplaceModel: true });
});
