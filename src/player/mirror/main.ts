// A silent copy of the viewer's picture, which the dashboard frames. It reports nothing.
import { io, type Socket } from 'socket.io-client';
import { clamp } from '../../math/scalar.js';
import type { ToMirror } from '../../server/messages.js';
import { say, stationName } from '../elements.js';
import { browserCanPlay, StreamVideo } from '../stream-video.js';

const IN_STEP_S = 0.04;
const TOO_FAR_S = 2;
const START_TAKES_MS = 5000;

function showUnsupported(): void {
  say('notice', 'This browser cannot play the picture. Use Chrome, Edge or Chromium.');
}

function mirror(): void {
  const video = document.querySelector('video')!;
  const stream = new StreamVideo(video, { onUnsupported: showUnsupported });
  const socket: Socket<ToMirror> = io(`/mirror/${stationName}`, { transports: ['websocket'] });
  socket.on('timeline', (timeline) => (timeline ? stream.join(timeline) : stream.leave()));
  socket.on('segment', (segment) => stream.add(segment));
  socket.on('disconnect', () => video.pause());
  let startedMs = performance.now();
  socket.on('playhead', (streamS) => {
    if (streamS === null || document.hidden) return video.pause();
    const behindS = streamS - video.currentTime;
    // Starting again before the last start has shown a picture would never show one.
    if (Math.abs(behindS) > TOO_FAR_S && performance.now() - startedMs > START_TAKES_MS) {
      startedMs = performance.now();
      stream.restartAt(streamS);
    } else {
      // Catching up by rate, since a seek would freeze the picture.
      video.playbackRate = Math.abs(behindS) < IN_STEP_S ? 1 : clamp(1 + behindS, 0.5, 2);
    }
    if (video.paused) video.play().catch(() => {});
  });
}

if (browserCanPlay()) mirror();
else showUnsupported();
