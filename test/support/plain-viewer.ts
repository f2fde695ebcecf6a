import { seededRandom } from '../../src/math/random.js';

/**
 * A viewer for `Screening` whose signals are clear, so that tests need few seconds and few seeds.
 * `liking(clip, timeS, frame)` is 0 for an ordinary clip and 1 for a favourite.
 */
export function plainViewer({
  seed = 1,
  liking = () => 0,
  slopeMm = -1,
  noiseMm = 0.08,
  pupil = true,
  gaze = true,
  scale = 1,
  lookAt = undefined,
} = {}) {
  const random = seededRandom(seed, 5);
  let [reflex, early, felt, unrest, glanceS] = [null, 0, 0, 0, 0];
  let glance = { onObject: false, x: 0.5, y: 0.5 };
  return (timeS, { clip, frame, luminance = frame.luminance }) => {
    const interest = clip ? liking(clip, timeS, frame) : 0;
    const target = 4 + slopeMm * Math.log10((luminance + 0.02) / 0.2);
    return [1, 2, 3].flatMap((third) => {
      const atS = timeS + (third - 0.5) / 30;
      reflex ??= target;
      reflex += (target - reflex) * (target < reflex ? 0.06 : 0.02);
      early += (interest - early) / 15;
      felt += (early - felt) / 15;
      unrest += -unrest / 60 + noiseMm * Math.sqrt(2 / 60) * random.normal();
      if (atS >= glanceS) {
        glanceS = atS + 0.4;
        const onObject = random.uniform() < 0.3 + 0.4 * interest;
        glance = { onObject, x: 0.1 + 0.8 * random.uniform(), y: 0.1 + 0.8 * random.uniform() };
      }
      const { x, y } = lookAt?.(atS, frame) ?? ((glance.onObject && frame?.objects[0]) || glance);
      const diameter = scale * (reflex + 0.2 * felt + unrest + 0.005 * random.normal());
      return [
        ...(pupil ? [{ kind: 'pupil', timeS: atS, eye: 0, diameter, confidence: 0.98 }] : []),
        ...(gaze ? [{ kind: 'gaze', timeS: atS, x, y, confidence: 0.98 }] : []),
      ];
    });
  };
}

export const likes = (topic) => (clip) => Number(clip.topic === topic);
