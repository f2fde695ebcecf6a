import { join } from 'node:path';
import { ENGINE_VERSION } from '../../../engine/engine.js';
import type { Home } from '../../../files/home.js';
import { isBuiltInPolicy } from '../../../headless/load-policy.js';
import { SHIPPED_MODEL } from '../../../lstm/forecaster.js';
import { readSession } from '../../../session/reader.js';
import { replaySession } from '../../../headless/replay-session.js';
import type { Rescored, Rescoring } from '../../messages.js';
import { checkModel } from './models.js';

export async function rescore(
  home: Home,
  id: string,
  { policy, model, smoothness }: Rescoring,
): Promise<Rescored> {
  checkModel(home, model);
  const name = policy ?? readSession(id, home, ({ about }) => about.policy);
  if (!isBuiltInPolicy(name.split(':')[0]!))
    throw new Error('This session used a policy module, which a page may not run. Choose a built-in policy.');
  const { rescored, recordedEngineVersion, verdicts } = await replaySession(id, {
    home,
    policy,
    smoothness,
    model: model === null ? SHIPPED_MODEL : model && join(home.models, model),
  });
  return { rescored, sameEngine: recordedEngineVersion === ENGINE_VERSION, verdicts };
}
