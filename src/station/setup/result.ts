import type { CheckResult } from '../state.js';

export function passed(detail: string): CheckResult {
  return { outcome: 'passed', detail, fix: null };
}

export function failed(detail: string, fix: string): CheckResult {
  return { outcome: 'failed', detail, fix };
}

export function skipped(detail: string): CheckResult {
  return { outcome: 'skipped', detail, fix: null };
}
