import { constants, getPriority, setPriority } from 'node:os';

/** Makes a process, by default this one, give way to a playing stream. On Linux only its later threads inherit that. */
export function lowerPriority(pid = process.pid): void {
  try {
    setPriority(pid, Math.max(getPriority(pid), constants.priority.PRIORITY_BELOW_NORMAL));
  } catch {
    // It has just ended.
  }
}
