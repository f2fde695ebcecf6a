import { type HeadLabel, staysInPlace } from '../label/head-label.js';
import { LONGEST_STEP_S } from '../motion/trace.js';
import { type Segment, SEGMENT_S } from './prepared-video.js';

/** After a stretch that will not do, the next is tried this much later. */
const RETRY_S = 0.5;

/** As many segments as fit, one after another, in which the wearer stays in place and no frame lacks angles. */
export function segmentsInPlace(labels: readonly HeadLabel[], durationS: number): Segment[] {
  const segments: Segment[] = [];
  for (let [startS, first] = [0, 0]; startS + SEGMENT_S <= durationS + 1e-3;) {
    const endS = startS + SEGMENT_S;
    while (first < labels.length && labels[first]!.timeS < startS) first++;
    let end = first;
    while (end < labels.length && labels[end]!.timeS < endS) end++;
    const inside = labels.slice(first, end);
    const timesS = [startS, ...inside.map(({ timeS }) => timeS), endS];
    const isKept =
      staysInPlace(inside) &&
      timesS.slice(1).every((timeS, index) => timeS - timesS[index]! <= LONGEST_STEP_S);
    if (isKept) segments.push({ startS, endS });
    startS += isKept ? SEGMENT_S : RETRY_S;
  }
  return segments;
}
