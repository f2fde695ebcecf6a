import { quantile } from 'simple-statistics';
import { seededRandom } from '../../src/math/random.js';
import { makeFootage } from '../../test/support/footage.js';
import { plainViewer } from '../../test/support/plain-viewer.js';
import { Screening } from '../../test/support/screening.js';
import { cpuMs } from './search.js';

const LABELS = ['bird', 'bear', 'cat', 'dog', 'horse', 'person', 'boat', 'moving object'];

/** Times each tick that commits a cut: the evidence, the search, the ranking, the draw and the next plan. */
export function timeDecisions(clips: Float32Array[][], topicCount: number, minutes: number): void {
  const screening = new Screening(libraryOf(clips, topicCount)).listen();
  const { engine } = screening;
  const step = engine.step.bind(engine);
  const times: { cpu: number; wall: number }[] = [];
  engine.step = (input) => {
    const [cpu, wall] = [cpuMs(), performance.now()];
    const outputs = step(input);
    if (outputs.some(({ type }) => type === 'cut'))
      times.push({ cpu: cpuMs() - cpu, wall: performance.now() - wall });
    return outputs;
  };
  const viewer = plainViewer({ noiseMm: 0.3, liking: ({ topic }) => Number(topic.endsWith('3')) });
  // A station logs its messages and lets them go. Kept, they would lengthen each pause for garbage collection.
  screening.play(60 * minutes, viewer, () => (screening.inputs.length = screening.outputs.length = 0));
  // CPU time also counts V8's background threads, and wall time a busy machine, so the lesser is nearest the truth.
  const spread = (values: number[]) =>
    [0.5, 0.99].map((share) => quantile(values, share).toFixed(2)).join(' / ');
  const [cpu, wall] = [times.map(({ cpu }) => cpu), times.map(({ wall }) => wall)];
  const lesser = times.map(({ cpu, wall }) => Math.min(cpu, wall));
  console.log(
    `  ${clips.length} clips in ${topicCount} topics, ${times.length} cuts: ${spread(lesser)} (CPU ${spread(cpu)}, wall ${spread(wall)})`,
  );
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
