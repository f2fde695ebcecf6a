import { homedir } from 'node:os';
import { join } from 'node:path';
import { prepareObjectFinder } from '../../src/vision/finder.js';

/** The real pretrained models, downloaded once. Pass the folder as `--detector`. For `*.data.test.ts` only. */
export async function modelsFolder() {
  const folder = process.env.FOVEA_TEST_MODELS ?? join(homedir(), '.cache', 'fovea-test', 'models');
  await prepareObjectFinder({ modelsFolder: folder });
  return folder;
}
