import type { Clip } from '../fvid/footage.js';
import type { Forecaster } from '../lstm/forecaster.js';
import type { Policy } from '../queue/policy.js';
import type { Settings } from '../queue/settings.js';
import type { StudyPlace } from '../session/format.js';
import type { Consent, Question, StudyState } from './state.js';

/** What a station does with each viewer: free viewing, or a study. */
export interface Programme {
  readonly study: StudyState | null;
  /** The session must be started in the same turn, so that the next plan can allow for it. */
  plan(consent: Consent): SessionPlan;
}

export interface SessionPlan {
  participant: string | null;
  groups: string[];
  seed: number;
  settings: Settings;
  policy?: Policy;
  forecaster: Forecaster;
  /** Null follows the library as it changes. */
  clips: Clip[] | null;
  study: StudyPlace | null;
  /** Null plays until someone ends it. */
  script: ScriptPlan | null;
}

export interface ScriptPlan {
  /** A stream time, or after each of the plan's clips has played once. */
  stop: number | 'after-each-clip';
  /** Asked at each stop. */
  questions: Question[];
}
