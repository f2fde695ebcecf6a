import type { SessionRecord } from './session-record.js';

/** What went wrong for one viewer, kept for the summary after their session. */
export class AlarmLog {
  /** These stand until the next viewer. Other alarms end with their cause. */
  readonly faults = new Set<string>();
  private readonly lines = new Set<string>();

  observe(alarms: readonly string[], record?: SessionRecord): void {
    for (const text of alarms) {
      if (!this.lines.has(text)) record?.note({ kind: 'alarm', text });
      this.lines.add(text);
    }
  }

  seen(): string[] {
    return [...new Set([...this.lines, ...this.faults])];
  }

  clear(): void {
    this.faults.clear();
    this.lines.clear();
  }
}
