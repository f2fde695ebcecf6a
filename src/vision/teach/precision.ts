import type { Box } from '../../fvid/footage.js';
import { type Detection, overlap } from '../boxes.js';

export interface Judged {
  score: number;
  isRight: boolean;
}

const LEAST_OVERLAP = 0.5;

/** Pascal VOC's rule, for one class in one picture: each true box makes one detection right, the surest. */
export function judge(detections: readonly Detection[], truths: readonly Box[]): Judged[] {
  const unclaimed = new Set(truths);
  return detections
    .toSorted((a, b) => b.score - a.score)
    .map((detection) => {
      const nearest = truths.toSorted((a, b) => overlap(b, detection) - overlap(a, detection))[0];
      const isRight = !!nearest && overlap(nearest, detection) >= LEAST_OVERLAP && unclaimed.delete(nearest);
      return { score: detection.score, isRight };
    });
}

/** The area under the precision-recall curve, with every point interpolated. */
export function averagePrecision(judged: readonly Judged[], truthCount: number): number {
  const ranked = judged.toSorted((a, b) => b.score - a.score);
  let rightCount = ranked.filter(({ isRight }) => isRight).length;
  let bestPrecision = 0;
  let area = 0;
  for (let rank = ranked.length; rank > 0; rank--) {
    if (!ranked[rank - 1]!.isRight) continue;
    bestPrecision = Math.max(bestPrecision, rightCount-- / rank);
    area += bestPrecision;
  }
  return area / truthCount;
}
