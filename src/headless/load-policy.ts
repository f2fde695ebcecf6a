import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Home } from '../files/home.js';
import { type Policy, POLICY_NAMES } from '../queue/policy.js';
import type { SequenceItem, Settings } from '../queue/settings.js';
import { importDefault } from '../simulation/user-module.js';
import { playedSequence } from '../recordings/played-sequence.js';

export function isBuiltInPolicy(name: string): boolean {
  return POLICY_NAMES.some((known) => known === name);
}

export interface LoadedPolicy {
  settings: Partial<Settings>;
  /** Only for a user's module. Hand it to the engine. */
  policy?: Policy;
}

/** Reads `--policy`: a built-in name, `yoked:<session id>`, or the path of a module whose default export is a policy. */
export async function loadPolicy(text: string, home: Home): Promise<LoadedPolicy> {
  const name = text.trim().toLowerCase();
  if (name === 'yoked' || name.startsWith('yoked:')) {
    return {
      settings: { policy: 'yoked', sequence: await yokedSequence(text.trim().slice('yoked:'.length), home) },
    };
  }
  if (isBuiltInPolicy(name)) return { settings: { policy: name } };
  if (!existsSync(text)) {
    const names = POLICY_NAMES.map((known) => (known === 'yoked' ? 'yoked:<session id>' : known));
    throw new Error(
      `There is no policy "${text}". Give the path of a policy module, or one of: ${names.join(', ')}.`,
    );
  }
  const policy = (await importDefault(text, 'policy')) as Policy | undefined;
  if (typeof policy?.rank !== 'function') {
    throw new Error(`The policy module ${text} must have a default export with a rank(situation) function.`);
  }
  // The whole path is logged, so that a replay can find the module from any folder.
  return { settings: { policy: resolve(text) }, policy };
}

async function yokedSequence(sessionId: string, home: Home): Promise<SequenceItem[]> {
  if (!sessionId)
    throw new Error('Name the session to follow, as in yoked:<session id>. "fovea sessions" lists them.');
  const { sessionCuts } = await import('../recordings/session-steps.js');
  const played = playedSequence(sessionCuts(sessionId, home));
  if (played.length === 0) throw new Error(`The session ${sessionId} played nothing to follow.`);
  return played;
}
