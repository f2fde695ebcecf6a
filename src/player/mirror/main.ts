// A silent copy of the viewer's picture, which the dashboard frames. It reports nothing.
import { io, type Socket } from 'socket.io-client';
import type { ToMirror } from '../../server/messages.js';
import { say, stationName } from '../elements.js';
import { browserCanPlay, StreamVideo } from '../stream-video.js';

const IN_STEP_S = 0.04;
const TOO_FAR_S = 2;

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
  socket.on('playhead', (streamS) => {
    if (streamS === null || document.hidden) return video.pause();
    const behindS = streamS - video.currentTime;
    if (Math.abs(behindS) > TOO_FAR_S) stream.restartAt(streamS);
    // Catching up by rate, since a seek would freeze the picture.
    else video.playbackRate = Math.abs(behindS) < IN_STEP_S ? 1 : Math.max(0.5, 1 + behindS);
    if (video.paused) video.play().catch(() => {});
  });
}

if (browserCanPlay()) mirror();
else showUnsupported();
