import { Engine } from '../../src/engine/engine.js';
import { BRIGHTNESS_SEQUENCE } from '../../src/interest/brightness-sequence.js';
import { frameAt, streamTimeS } from '../../src/queue/segment.js';
import { DEFAULT_SETTINGS } from '../../src/queue/settings.js';

export const EYES = { source: 'pupil', pupilUnit: 'mm', gazeSpace: 'picture', widthDeg: 40, heightDeg: 23 };

/**
 * An engine with a faultless player. `viewer(timeS, { clip, frame } | { luminance })` returns the
 * samples of the tenth of a second from `timeS`. It throws if the timeline ever runs dry.
 */
export class Screening {
  inputs = [];
  outputs = [];
  timeline = [];
  ticks = 0;
  streamS = 0;

  constructor(
    library,
    { seed = 1, settings = {}, policy = undefined, profile = null, clips = library.clips } = {},
  ) {
    this.library = library;
    this.engine = new Engine({ footage: library.footage, policy });
    this.send({ type: 'start', seed, settings: { ...DEFAULT_SETTINGS, ...settings }, profile });
    this.send({ type: 'library', added: clips, removedIds: [] });
  }

  get timeS() {
    return this.ticks / 10;
  }

  get playing() {
    return this.timeline.findLast(({ segment }) => segment.streamStartS <= this.streamS + 1e-6);
  }

  send(input) {
    const outputs = this.engine.step(input);
    this.inputs.push(input);
    for (const output of outputs) {
      this.outputs.push(output);
      if (output.type !== 'cut') continue;
      const kept = this.timeline.filter(({ segment }) => segment.streamStartS < output.segment.streamStartS);
      this.timeline = [...kept, { ...output, leadS: output.segment.streamStartS - this.streamS }];
    }
    return outputs;
  }

  all(type) {
    return this.outputs.filter((output) => output.type === type);
  }

  listen(info = {}) {
    this.send({ type: 'stream', info: { ...EYES, ...info } });
    return this;
  }

  calibrate(viewer) {
    for (const { luminance, durationS } of BRIGHTNESS_SEQUENCE) {
      this.send({ type: 'flat', timeS: this.timeS, luminance });
      for (let step = 0; step < durationS * 10; step++) this.tick(viewer?.(this.timeS, { luminance }));
    }
    return this;
  }

  play(durationS, viewer = undefined, afterTick = undefined) {
    if (this.timeline.length === 0) this.send({ type: 'tick', timeS: this.timeS });
    for (let step = 0; step < durationS * 10; step++) {
      const { segment, choice } = this.playing;
      if (this.streamS > streamTimeS(segment, segment.toFrame) + 1e-6)
        throw new Error('The timeline ran dry.');
      const frame = frameAt(segment, this.streamS);
      this.send({ type: 'shown', timeS: this.timeS, segmentIndex: segment.index, frame });
      const picture = { clip: choice.clip, frame: this.library.footage(segment.hash).frame(frame) };
      this.streamS += 0.1;
      const outputs = this.tick(viewer?.(this.timeS, picture));
      afterTick?.(outputs);
    }
    return this;
  }

  tick(samples = undefined) {
    this.ticks++;
    if (samples?.length) this.send({ type: 'samples', samples });
    return this.send({ type: 'tick', timeS: this.timeS });
  }

  /** The cuts that played, each with how long it did. */
  played() {
    const cuts = this.timeline.filter(({ segment }) => segment.streamStartS < this.streamS);
    return cuts.map((cut, index) => ({
      ...cut,
      lengthS: (cuts[index + 1]?.segment.streamStartS ?? this.streamS) - cut.segment.streamStartS,
    }));
  }

  /** The share of a span of the stream that was filled by a topic, or by clips that pass a test. */
  share(topic, fromS = 0, toS = this.streamS) {
    let totalS = 0;
    for (const { segment, choice, lengthS } of this.played()) {
      if (typeof topic === 'function' ? !topic(choice.clip) : choice.clip.topic !== topic) continue;
      totalS += Math.max(
        0,
        Math.min(toS, segment.streamStartS + lengthS) - Math.max(fromS, segment.streamStartS),
      );
    }
    return totalS / (toS - fromS);
  }
}
