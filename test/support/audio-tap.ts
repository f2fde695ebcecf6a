// Listens to the viewer's page on both sides of its gain, sample by sample. The page needs `bypassCSP`.
const PROCESSOR = `
registerProcessor('tap', class extends AudioWorkletProcessor {
  last = [[0, 0], [0, 0]];
  loudAt = -Infinity;
  process(inputs) {
    if (!inputs[0][0] || !inputs[1][0]) return true;
    for (let at = 0; at < 128; at++) {
      // The second difference is near zero for a low tone, and large at a click.
      const [before, after] = inputs.map(([samples], side) => {
        const [older, old] = this.last[side];
        this.last[side] = [old, samples[at]];
        return Math.abs(samples[at] - 2 * old + older);
      });
      const timeS = (currentFrame + at) / sampleRate;
      if (before > 0.02) this.port.postMessage({ type: 'click', timeS, before, after });
      if (Math.abs(inputs[0][0][at]) < 0.02) continue;
      if (timeS - this.loudAt > 0.1) this.port.postMessage({ type: 'onset', timeS });
      this.loudAt = timeS;
    }
    return true;
  }
});`;

/** Call before the page loads. Clicks and onsets gather in `window.heard`. */
export function tapAudio(page) {
  return page.addInitScript(`{
    window.heard = [];
    const connect = AudioNode.prototype.connect;
    MediaElementAudioSourceNode.prototype.connect = function (gain) {
      const module = URL.createObjectURL(new Blob([${JSON.stringify(PROCESSOR)}], { type: 'text/javascript' }));
      this.context.audioWorklet.addModule(module).then(() => {
        const tap = new AudioWorkletNode(this.context, 'tap', { numberOfInputs: 2, numberOfOutputs: 0 });
        tap.port.onmessage = ({ data }) => window.heard.push(data);
        connect.call(this, tap, 0, 0);
        connect.call(gain, tap, 0, 1);
      });
      return connect.call(this, gain);
    };
  }`);
}
