import { adaptivePolicy } from './adaptive.js';
import { classicPolicy, randomPolicy, sequencePolicy } from './controls.js';
import { type Policy, POLICY_NAMES } from './policy.js';
import type { Settings } from './settings.js';

/** The built-in policy that the settings name. */
export function builtInPolicy({ policy, sequence, smoothness }: Settings): Policy {
  if (policy === 'adaptive') return adaptivePolicy(smoothness);
  if (policy === 'random') return randomPolicy;
  if (policy === 'classic') return classicPolicy;
  if (policy === 'yoked' && sequence.length === 0) {
    throw new Error("The yoked policy needs another session's sequence, and was given none.");
  }
  if (policy === 'fixed' || policy === 'yoked') return sequencePolicy(sequence);
  throw new Error(
    `There is no policy "${policy}". Choose ${POLICY_NAMES.join(', ')}, or give a policy module.`,
  );
}
