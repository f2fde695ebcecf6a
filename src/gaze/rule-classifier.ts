import { type Classifier, FIXATION, PURSUIT, SACCADE, slopePerS } from './trace.js';

/** Saccades by speed; between them, pursuit where the gaze travels. */
export function ruleClassifier(): Classifier {
  let labels = new Uint8Array(0);
  return ({ length, timeS, xDeg, yDeg }) => {
    if (labels.length < length) labels = new Uint8Array(2 * length);
    let from = 0;
    for (let index = 1, earlier = 0; index <= length; index++) {
      if (index < length) {
        while (timeS[index]! - timeS[earlier + 1]! >= 0.015) earlier++;
        const distance = Math.sqrt(
          (xDeg[index]! - xDeg[earlier]!) ** 2 + (yDeg[index]! - yDeg[earlier]!) ** 2,
        );
        if (distance < 0.5 + 30 * (timeS[index]! - timeS[earlier]!)) continue;
        labels[index] = SACCADE;
      }
      const speed = Math.hypot(slopePerS(timeS, xDeg, from, index), slopePerS(timeS, yDeg, from, index));
      labels.fill(speed * (timeS[index - 1]! - timeS[from]!) > 1.2 ? PURSUIT : FIXATION, from, index);
      from = index + 1;
    }
    return labels;
  };
}
