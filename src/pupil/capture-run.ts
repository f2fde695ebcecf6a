import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fields } from './messages.js';
import type { PupilRemote } from './remote.js';

const START_MS = 5000;
const CALIBRATION_MS = 180_000;

export interface Outcome {
  ok: boolean;
  /** One line that names the fix, unless `ok`. */
  reason: string | null;
}

export const DONE: Outcome = { ok: true, reason: null };
const UNANSWERED = failed('Pupil Capture stopped answering. Check that it is running, and try again.');

export function failed(reason: string): Outcome {
  return { ok: false, reason };
}

/**
 * One run of Capture: what its notifications have told, and the requests that it can be sent. Remote's reply
 * only means "queued", so each request waits for the notification that shows its effect.
 */
export class CaptureRun {
  calibratedAtS: number | null = null;
  calibrating = false;
  recording = false;
  private readonly runningPlugins = new Set<string>();
  private readonly notifications = new EventEmitter().setMaxListeners(0);

  constructor(
    private readonly remote: PupilRemote,
    readonly version: string | null,
  ) {}

  take(subject: string, fields: Fields, nowS: number): void {
    if (subject.startsWith('calibration.')) this.calibrating = subject === 'calibration.started';
    if (subject.startsWith('recording.')) this.recording = subject === 'recording.started';
    if (subject === 'calibration.successful') this.calibratedAtS = nowS;
    if (subject === 'start_plugin' && this.runningPlugins.size < 100)
      this.runningPlugins.add(String(fields.name));
    if (subject === 'stop_plugin') this.runningPlugins.delete(String(fields.name));
    this.notifications.emit(subject, { ...fields, subject });
  }

  /** Ends every wait, since Capture has gone. */
  abandon(): void {
    this.notifications.emit('gone');
  }

  /** Starting a running plugin resets its settings, so one that is known to run is left alone. */
  async startPlugin(name: string): Promise<Outcome> {
    if (this.runningPlugins.has(name)) return DONE;
    this.runningPlugins.add(name);
    if (await this.remote.notify('start_plugin', { name, args: {} })) return DONE;
    this.runningPlugins.delete(name);
    return UNANSWERED;
  }

  async calibrate(): Promise<Outcome> {
    const ended = this.next(['calibration.successful', 'calibration.failed'], CALIBRATION_MS);
    if (!this.calibrating) {
      const started = this.next(['calibration.started'], START_MS);
      if (!(await this.remote.notify('calibration.should_start'))) return UNANSWERED;
      if (!(await Promise.race([started, ended]))) {
        return failed(
          'The calibration did not start. Press C in Pupil Capture; Pupil Service cannot calibrate on a screen.',
        );
      }
    }
    const result = await ended;
    if (result?.subject === 'calibration.successful') return DONE;
    const cause =
      typeof result?.reason === 'string'
        ? result.reason.slice(0, 200).replace(/\.$/, '')
        : 'it did not finish';
    return failed(
      `The calibration failed: ${cause}. Keep the head still, look at each marker, and try again.`,
    );
  }

  annotate(label: string, pupilS: number, fields: Fields): Promise<boolean> {
    const annotation = { duration: 0, ...fields, label, timestamp: pupilS };
    // Before 1.9 an annotation was a notification.
    if (/^1\.[0-8](\D|$)/.test(this.version ?? ''))
      return this.remote.notify('annotation', { ...annotation, source: 'Fovea', record: true });
    return this.remote.publish('annotation', annotation);
  }

  async startRecording(name: string): Promise<Outcome> {
    await this.startPlugin('Annotation_Capture');
    // Capture makes a folder of the name, and takes a slash as a path.
    const folder = name.replace(/[^\p{L}\p{N}_-]+/gu, '_');
    return this.recording
      ? DONE
      : this.switchRecording('start', 'recording.started', { session_name: folder });
  }

  stopRecording(): Promise<Outcome> {
    return this.switchRecording('stop', 'recording.stopped', {});
  }

  private async switchRecording(action: string, confirmation: string, fields: Fields): Promise<Outcome> {
    const confirmed = this.next([confirmation], START_MS);
    if (!(await this.remote.notify(`recording.should_${action}`, fields))) return UNANSWERED;
    if (await confirmed) return DONE;
    return failed(
      `Pupil Capture did not ${action} a recording. See its window; Pupil Service cannot record.`,
    );
  }

  /** The next of these notifications. Null if none comes in time, or Capture goes. */
  private async next(subjects: string[], timeoutMs: number): Promise<Fields | null> {
    const done = new AbortController();
    const { signal } = done;
    const waits = [...subjects, 'gone'].map((subject) => once(this.notifications, subject, { signal }));
    const [fields] = await Promise.race([...waits, sleep(timeoutMs, [], { signal })]);
    done.abort();
    return fields ?? null;
  }
}
