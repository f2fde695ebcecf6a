// One slow, sparse scene would give brittle settings, so it is restaged: backwards, faster, at lower rates,
// zoomed, cropped so that people leave and enter, overlaid with its mirror image, and with worse detections.
import { type Random, seededRandom } from '../../src/math/random.js';
import { areaOf, boxFromEdges, edgesOf, sharedArea } from '../../src/vision/boxes.js';
import type { MotBox } from '../../src/vision/mot.js';

const LAST_FRAME = 179;
const WIDTH_PX = 640;
const HORIZON_PX = 150;

export interface Sequence {
  fps: number;
  truth: MotBox[];
  detections: MotBox[];
}

export function restage(original: Sequence, seed: number): Sequence {
  const random = seededRandom(seed);
  const chance = (probability: number): boolean => random.uniform() < probability;
  let sequence = original;
  if (chance(0.5)) sequence = { ...sequence, detections: worsen(sequence.detections, random) };
  if (chance(0.5)) sequence = overlay(sequence, random);
  if (chance(0.5)) sequence = crop(sequence, 100 + 150 * random.uniform(), WIDTH_PX - 120 * random.uniform());

  const step = 1 + (seed % 4);
  const offset = Math.floor(random.uniform() * step);
  const isReversed = chance(0.5);
  const zoomPerFrame = chance(1 / 3) ? 0 : (random.uniform() * 1.5) / LAST_FRAME;
  const fps = (original.fps / step) * (1 + 1.5 * random.uniform());
  return mapBoxes({ ...sequence, fps }, (box) => {
    if (box.frame % step !== offset) return [];
    const frame = isReversed ? LAST_FRAME + 1 - box.frame : box.frame;
    return { ...zoomed(box, Math.exp(zoomPerFrame * frame)), frame: Math.floor(frame / step) };
  });
}

function mapBoxes({ fps, truth, detections }: Sequence, change: (box: MotBox) => MotBox | []): Sequence {
  return { fps, truth: truth.flatMap(change), detections: detections.flatMap(change) };
}

function zoomed(box: MotBox, zoom: number): MotBox {
  const [x, y] = [WIDTH_PX / 2 + (box.x - WIDTH_PX / 2) * zoom, HORIZON_PX + (box.y - HORIZON_PX) * zoom];
  return { ...box, x, y, width: box.width * zoom, height: box.height * zoom };
}

function worsen(detections: MotBox[], random: Random): MotBox[] {
  const holes = Array.from({ length: 4 }, () => ({
    frame: random.uniform() * LAST_FRAME,
    x: random.uniform() * WIDTH_PX,
  }));
  return detections
    .filter(
      (box) => !holes.some((hole) => Math.abs(box.frame - hole.frame) < 10 && Math.abs(box.x - hole.x) < 60),
    )
    .filter(() => random.uniform() > 0.1)
    .map((box) => ({
      ...box,
      x: box.x + random.normal() * 0.06 * box.width,
      width: box.width * Math.exp(random.normal() * 0.12),
      height: box.height * Math.exp(random.normal() * 0.04),
    }));
}

function overlay(first: Sequence, random: Random): Sequence {
  const zoom = 0.8 + 0.6 * random.uniform();
  const second = mapBoxes(first, (box) => {
    return zoomed({ ...box, id: box.id + 100, x: WIDTH_PX - box.x, frame: LAST_FRAME + 1 - box.frame }, zoom);
  });
  const inSight = (detections: MotBox[], others: MotBox[]): MotBox[] =>
    detections.filter(
      (box) =>
        !others.some(
          (other) =>
            other.frame === box.frame &&
            other.height > box.height &&
            sharedArea(other, box) > areaOf(box) / 2,
        ),
    );
  return {
    fps: first.fps,
    truth: [...first.truth, ...second.truth],
    detections: [...inSight(first.detections, second.truth), ...inSight(second.detections, first.truth)],
  };
}

function crop(sequence: Sequence, leftPx: number, rightPx: number): Sequence {
  return mapBoxes(sequence, (box) => {
    const [left, top, right, bottom] = edgesOf(box);
    if (box.x < leftPx || box.x > rightPx) return [];
    return { ...box, ...boxFromEdges(Math.max(left, leftPx), top, Math.min(right, rightPx), bottom) };
  });
}
