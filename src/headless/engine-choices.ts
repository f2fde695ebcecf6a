import type { Home } from '../files/home.js';
import type { Policy } from '../queue/policy.js';
import { checkSettings, DEFAULT_SETTINGS, type Settings } from '../queue/settings.js';
import { loadPolicy } from './load-policy.js';

export interface EngineChoices {
  /** As for `--policy`. */
  policy?: string;
  smoothness?: number;
  shortest?: number;
  longest?: number;
}

/** The settings that a user's choices come to, checked. */
export async function resolveChoices(
  choices: EngineChoices,
  home: Home,
  base = DEFAULT_SETTINGS,
): Promise<{ settings: Settings; policy?: Policy }> {
  const { settings: ofPolicy, policy } = choices.policy ? await loadPolicy(choices.policy, home) : {};
  const { smoothness = base.smoothness, shortest, longest } = choices;
  const shortestS = shortest ?? Math.min(base.shortestS, longest ?? Infinity);
  const longestS = longest ?? Math.max(base.longestS, shortestS);
  const settings = { ...base, ...ofPolicy, smoothness, shortestS, longestS };
  checkSettings(settings);
  return { settings, policy };
}
