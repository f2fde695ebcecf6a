/** Source that makes a process's or a page's clock and timers run this many times as fast. */
export const fastClock = (rate) => `{
  const now = performance.now.bind(performance);
  performance.now = () => ${rate} * now();
  const usualInterval = setInterval;
  // Only the quick timers drive the stream. The slow ones are heartbeats, and should stay patient.
  globalThis.setInterval = (job, ms, ...rest) => usualInterval(job, ms <= 100 ? ms / ${rate} : ms, ...rest);
  const usualTimeout = setTimeout;
  if (globalThis.document) {
    globalThis.setTimeout = (job, ms, ...rest) => usualTimeout(job, ms === 250 ? ms / ${rate} : ms, ...rest);
    const { requestVideoFrameCallback } = HTMLVideoElement.prototype;
    HTMLVideoElement.prototype.requestVideoFrameCallback = function (callback) {
      this.defaultPlaybackRate = this.playbackRate = ${rate};
      return requestVideoFrameCallback.call(this, (now, frame) => callback(now, { ...frame, expectedDisplayTime: ${rate} * frame.expectedDisplayTime }));
    };
  }
}`;
