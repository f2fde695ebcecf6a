import { decodeFields, type Fields } from './messages.js';

const VERSION = '3.5.1';
const CALIBRATION_MS = 300;
const SHORT_REQUESTS: Record<string, string> = {
  R: 'recording.should_start',
  r: 'recording.should_stop',
  C: 'calibration.should_start',
  c: 'calibration.should_stop',
};

export interface Backbone {
  subPort: number;
  pubPort: number;
  timeS(): number;
  setTime(timeS: number): void;
  publish(topic: string, fields: Fields): void;
}

/** Answers as Pupil Remote does, and reacts to notifications as Capture does. */
export class MockRemote {
  readonly annotations: Fields[] = [];
  readonly notifications: Fields[] = [];
  /** Set it to make calibrations fail with this reason. */
  calibrationFailure: string | null = null;
  private calibration: NodeJS.Timeout | null = null;
  private recordingPath: string | null = null;

  constructor(private readonly backbone: Backbone) {}

  reply([first, payload]: Buffer[]): string {
    const request = String(first);
    if (payload) {
      this.take(request, decodeFields(payload));
      return 'Message forwarded.';
    }
    if (request === 'SUB_PORT') return String(this.backbone.subPort);
    if (request === 'PUB_PORT') return String(this.backbone.pubPort);
    const [letter, argument] = [request.charAt(0), request.slice(2)];
    if (letter === 't') return String(this.backbone.timeS());
    if (letter === 'v') return VERSION;
    if (letter === 'T') {
      if (!Number.isFinite(parseFloat(argument))) return `'${argument}' cannot be converted to float.`;
      this.backbone.setTime(parseFloat(argument));
      return 'Timesync successful.';
    }
    const subject = /^[Rr]|^[Cc]$/.test(request) && SHORT_REQUESTS[letter];
    if (!subject) return 'Unknown command.';
    this.take(`notify.${subject}`, { subject, ...(letter === 'R' && { session_name: argument }) });
    return 'OK';
  }

  /** A message from a client, by either route. */
  take(topic: string, fields: Fields | null): void {
    if (!fields) return;
    this.backbone.publish(topic, fields);
    if (topic.startsWith('annotation')) keep(this.annotations, fields);
    if (!topic.startsWith('notify.')) return;
    keep(this.notifications, fields);
    if (fields.subject === 'calibration.should_start' && !this.calibration) {
      this.notify('calibration.started');
      this.calibration = setTimeout(() => this.endCalibration(this.calibrationFailure), CALIBRATION_MS);
    } else if (fields.subject === 'calibration.should_stop' && this.calibration) {
      this.endCalibration('Not sufficient reference data available.');
    } else if (fields.subject === 'recording.should_start' && !this.recordingPath) {
      this.recordingPath = `recordings/${fields.session_name || 'mock'}/000`;
      this.notify('recording.started', {
        rec_path: this.recordingPath,
        start_time_synced: this.backbone.timeS(),
      });
    } else if (fields.subject === 'recording.should_stop' && this.recordingPath) {
      this.notify('recording.stopped', { rec_path: this.recordingPath });
      this.recordingPath = null;
    }
  }

  close(): void {
    if (this.calibration) clearTimeout(this.calibration);
    this.calibration = null;
  }

  private endCalibration(failure: string | null): void {
    this.close();
    this.notify('calibration.stopped');
    if (failure === null) this.notify('calibration.successful', { timestamp: this.backbone.timeS() });
    else this.notify('calibration.failed', { reason: failure });
  }

  private notify(subject: string, fields: Fields = {}): void {
    this.backbone.publish(`notify.${subject}`, { ...fields, subject });
  }
}

/** A mock may run for days, so only the latest are kept. */
function keep(list: Fields[], fields: Fields): void {
  if (list.push(fields) > 10_000) list.shift();
}
