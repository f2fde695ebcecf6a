import { quantile } from 'simple-statistics';
import { seededRandom } from '../../src/math/random.js';
import { makeFootage } from '../../test/support/footage.js';
import { plainViewer } from '../../test/support/plain-viewer.js';
import { Screening } from '../../test/support/screening.js';

const LABELS = ['bird', 'bear', 'cat', 'dog', 'horse', 'person', 'boat', 'moving object'];

/** Times each tick that commits a cut: the evidence, the search, the ranking, the draw and the next plan. */
export function timeDecisions(clips: Float32Array[][], topicCount: number, minutes: number): void {
  const screening = new Screening(libraryOf(clips, topicCount)).listen();
  const { engine } = screening;
  const step = engine.step.bind(engine);
  const timesMs: number[] = [];
  engine.step = (input) => {
    const startMs = performance.now();
    const outputs = step(input);
    if (outputs.some(({ type }) => type === 'cut')) timesMs.push(performance.now() - startMs);
    return outputs;
  };
  const viewer = plainViewer({ noiseMm: 0.3, liking: ({ topic }) => Number(topic.endsWith('3')) });
  // A station logs its messages and lets them go. Kept, they would lengthen each pause for garbage collection.
  screening.play(60 * minutes, viewer, () => (screening.inputs.length = screening.outputs.length = 0));
  const [median, slow] = quantile(timesMs, [0.5, 0.99]).map((ms) => ms.toFixed(1));
  console.log(`| ${clips.length} clips in ${topicCount} topics | ${timesMs.length} | ${median} | ${slow} |`);
}

function libraryOf(clips: Float32Array[][], topicCount: number) {
  const { uniform } = seededRandom(4);
  const made = clips.map((histograms, index) => {
    const { clip, footage } = makeFootage({ id: `t${index % topicCount}-${index}`, durationS: 1 });
    const label = LABELS[Math.floor(uniform() * LABELS.length)];
    const base = footage.frame(0);
    const frames = histograms.map((histogram) => ({
      ...base,
      histogram,
      objects: [{ trackId: 1, label, x: uniform(), y: uniform(), width: 0.2, height: 0.3 }],
    }));
    const entries = frames.map(({ histogram, objects }, at) => ({
      frame: 30 * at,
      histogram,
      luminance: 0.2,
      subject: objects[0],
    }));
    // Four more seconds, so that every entry point leaves enough to play.
    const frameCount = 30 * (entries.length + 4);
    const shot = {
      ...footage.header.shots[0],
      toFrame: frameCount,
      action: uniform(),
      labels: [label],
      entries,
    };
    const frame = (at: number) => frames[Math.min(frames.length - 1, Math.floor(at / 30))];
    return { clip, footage: { header: { ...footage.header, frameCount, shots: [shot] }, frame } };
  });
  const byHash = new Map(made.map(({ clip, footage }) => [clip.hash, footage]));
  return { clips: made.map(({ clip }) => clip), footage: (hash: string) => byHash.get(hash) };
}
