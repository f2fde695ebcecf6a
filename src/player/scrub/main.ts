// A picture that can be put at any instant. A dashboard page frames it, and drives it by messages.
import type { ScrubReport, ScrubRequest } from '../../server/messages.js';
import { browserCanPlay } from '../stream-video.js';
import { Scrubber } from './scrubber.js';

const report = (message: ScrubReport): void => parent.postMessage(message, location.origin);

if (browserCanPlay()) {
  const scrubber = new Scrubber(document.querySelector('video')!, document.querySelector('canvas')!, report);
  addEventListener('message', ({ origin, source, data }: MessageEvent<ScrubRequest>) => {
    if (origin === location.origin && source === parent) scrubber.want(data);
  });
  report({ type: 'ready' });
} else {
  report({ type: 'unsupported' });
}
