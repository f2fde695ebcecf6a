import { findTaught, isReported, recognise, type TaughtClass } from '../taught-class.js';
import { labelsOf } from './example.js';
import { averagePrecision, judge, type Judged } from './precision.js';
import type { Study } from './study.js';

/** How a class did on pictures that it was not taught from. Null where there is nothing to divide by. */
export interface Assessment {
  heldAsidePictures: number;
  precision: number | null;
  recall: number | null;
  /** Null for plain folders, where whole pictures are scored since there are no boxes. */
  ap50: number | null;
}

export function assess(
  studies: readonly Study[],
  classes: readonly TaughtClass[],
  detector: string,
): Assessment[] {
  const found = studies.map(({ scene }) => findTaught(scene, classes, detector));
  const hasBoxes = studies.some(({ boxes }) => boxes.length > 0);
  return classes.map(({ label }) => {
    const all: Judged[] = [];
    const reported: Judged[] = [];
    let truthCount = 0;
    studies.forEach(({ example, boxes, whole }, index) => {
      const detections = found[index]!.filter((detection) => detection.label === label);
      if (hasBoxes) {
        const truths = boxes.filter((box) => box.label === label);
        truthCount += truths.length;
        all.push(...judge(detections, truths));
        reported.push(...judge(detections.filter(isReported), truths));
      } else {
        const isRight = example.pictureLabel === label;
        const named =
          found[index]!.length > 0
            ? detections.length > 0
            : whole && recognise(whole, classes)?.taught.label === label;
        if (isRight) truthCount++;
        if (named) reported.push({ score: 1, isRight });
      }
    });
    const rightCount = reported.filter(({ isRight }) => isRight).length;
    const heldAsidePictures = studies.filter(({ example }) => labelsOf(example).includes(label)).length;
    // If every picture shows the class, no answer about a whole picture could have been wrong.
    const canBeWrong = hasBoxes || heldAsidePictures < studies.length;
    return {
      heldAsidePictures,
      precision: canBeWrong && reported.length > 0 ? rightCount / reported.length : null,
      recall: truthCount > 0 ? rightCount / truthCount : null,
      ap50: hasBoxes && truthCount > 0 ? averagePrecision(all, truthCount) : null,
    };
  });
}
