import type { StreamVideo } from './stream-video.js';

/** Silence on each side of a cut, which covers the doubt about when it reaches the speakers. */
const GUARD_S = 0.03;
const FADE_S = 0.05;
const PLAN_AHEAD_S = 0.4;

/** Dips the sound at each cut, since two waveforms joined end to end click. */
export class CutSoftener {
  private graph: { context: AudioContext; gain: AudioParam } | null = null;
  private plannedIndex = -1;

  constructor(private readonly stream: StreamVideo) {
    for (const event of ['playing', 'seeked'])
      stream.video.addEventListener(event, () => (this.plannedIndex = -1));
  }

  /** Call after a click or a key: before one, an audio graph would hold the video still. */
  connect(): void {
    if (this.graph) return;
    const context = new AudioContext({ sampleRate: 48_000 });
    const node = new GainNode(context);
    context.createMediaElementSource(this.stream.video).connect(node).connect(context.destination);
    this.graph = { context, gain: node.gain };
  }

  /** Call on each frame. */
  planAhead(): void {
    const { video, segments } = this.stream;
    const playing = segments.at(video.currentTime);
    const next = playing && segments.after(playing);
    if (!this.graph || !next || next.index === this.plannedIndex) return;
    const untilS = (next.streamStartS - video.currentTime) / video.playbackRate;
    if (untilS > PLAN_AHEAD_S) return;

    this.plannedIndex = next.index;
    const { context, gain } = this.graph;
    const cutS = context.currentTime + untilS;
    // An approach to a target starts from the gain as it is, so dips that overlap make no step either.
    gain.setTargetAtTime(0, Math.max(context.currentTime, cutS - GUARD_S - FADE_S), FADE_S / 4);
    gain.setTargetAtTime(1, cutS + GUARD_S, FADE_S / 2);
  }
}
