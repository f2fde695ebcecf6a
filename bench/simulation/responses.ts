// How strongly built-in viewers answer light and interest, measured through `watch` alone.
import { mean, sampleVariance } from 'simple-statistics';
import type { Clip, FootageLookup } from '../../src/fvid/footage.js';
import { seededRandom } from '../../src/math/random.js';
import { ModelViewer } from '../../src/simulation/model-viewer.js';
import { favourite } from '../../src/simulation/tastes.js';
import { lastingTiring } from '../../src/simulation/tiring.js';
import { LOOKS_PER_S, type Viewer } from '../../src/simulation/viewer.js';

/** Never tires, so that each response is at its strongest. */
const freshViewer = (seed: number, liked: string): Viewer =>
  new ModelViewer(seed, { taste: favourite(liked), tiring: lastingTiring(Infinity) });

/** The settled pupil before one picture, averaged over viewers. One seed has the same noise before any picture. */
export function settledMm(topic: 'liked' | 'other', luminance: number, seeds: number): number {
  const pupils = Array.from({ length: seeds }, (_, seed) => {
    const viewer = freshViewer(seed, 'liked');
    const view = { clipId: topic, topic, luminance, action: 0, objects: [] };
    return Array.from({ length: 20 * LOOKS_PER_S }, (_, look) =>
      viewer.watch({ ...view, timeS: look / LOOKS_PER_S }),
    ).slice(8 * LOOKS_PER_S);
  });
  return mean(pupils.flat().flatMap(({ pupilMm, confidence }) => (confidence > 0.8 ? pupilMm : [])));
}

/**
 * How far a viewer's dwell on a liked clip lies from their dwell on others, in their own standard deviations,
 * averaged over viewers. Dwell is the share of a showing with gaze in any object's box.
 */
export function dwellSeparation(
  clips: Clip[],
  footage: FootageLookup,
  showingS: number,
  seeds: number,
): number {
  const topics = [...new Set(clips.map(({ topic }) => topic))];
  const separations = Array.from({ length: seeds }, (_, seed) => {
    const likedTopic = topics[seed % topics.length]!;
    const viewer = freshViewer(seed, likedTopic);
    const [liked, others]: [number[], number[]] = [[], []];
    let timeS = 0;
    for (const { id: clipId, topic, hash, shotIndex } of seededRandom(seed).shuffle(
      Array<Clip[]>(6).fill(clips).flat(),
    )) {
      const { header, frame } = footage(hash);
      const { fromFrame, toFrame } = header.shots[shotIndex]!;
      const hits: number[] = [];
      for (
        let look = 0;
        look < Math.min(showingS, (toFrame - fromFrame) / header.fps) * LOOKS_PER_S - 1;
        look++
      ) {
        const { luminance, motion, objects } = frame(
          fromFrame + Math.floor((look * header.fps) / LOOKS_PER_S),
        );
        const { x, y, confidence } = viewer.watch({
          timeS: (timeS += 1 / LOOKS_PER_S),
          clipId,
          topic,
          luminance,
          action: motion,
          objects,
        });
        if (confidence > 0.8)
          hits.push(
            Number(
              objects.some(
                (box) => Math.abs(x - box.x) <= box.width / 2 && Math.abs(y - box.y) <= box.height / 2,
              ),
            ),
          );
      }
      if (hits.length > 0) (topic === likedTopic ? liked : others).push(mean(hits));
    }
    return (mean(liked) - mean(others)) / Math.sqrt((sampleVariance(liked) + sampleVariance(others)) / 2);
  });
  return mean(separations);
}
