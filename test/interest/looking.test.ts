import { expect, test } from 'vitest';
import { BRIGHTNESS_SEQUENCE } from '../../src/interest/brightness-sequence.js';
import { expectedDistance, GazeHabits } from '../../src/interest/gaze-habits.js';
import { gazeWeightedLight } from '../../src/interest/light.js';
import { chanceOfLooking, likeliestNext, objectLookedAt } from '../../src/interest/looking.js';

const thing = (trackId, x, size = 0.1, label = 'bird') => ({
  trackId,
  label,
  x,
  y: 0.5,
  width: size,
  height: size,
});
const eyesAt = (x, rest = {}) => ({ gaze: { x, y: 0.5 }, movement: 'fixation', velocityPerS: null, ...rest });

test('light is weighted towards where the viewer looks', () => {
  const brightOnTheLeft = Array.from({ length: 48 }, (_, cell) => Number(cell % 8 < 4));
  expect(gazeWeightedLight(brightOnTheLeft, null)).toBe(0.5);
  expect(gazeWeightedLight(brightOnTheLeft, { x: 0.1, y: 0.5 })).toBeGreaterThan(0.7);
  expect(gazeWeightedLight(brightOnTheLeft, { x: 40, y: -9 })).toBeLessThan(0.3);
  expect(gazeWeightedLight(Array(48).fill(0.3), { x: 0.2, y: 0.9 })).toBeCloseTo(0.3);
});

test('the brightness sequence spans over a tenfold range in 20 s, and cannot flash', () => {
  const levels = BRIGHTNESS_SEQUENCE.map(({ luminance }) => luminance);
  const lengthsS = BRIGHTNESS_SEQUENCE.map(({ durationS }) => durationS);
  expect(Math.max(...levels) / Math.min(...levels)).toBeGreaterThan(10);
  expect(lengthsS.reduce((a, b) => a + b)).toBe(20);
  expect(Math.min(...lengthsS)).toBeGreaterThanOrEqual(1);
});

test('the smallest object under the gaze is the one looked at', () => {
  const objects = [thing(1, 0.5, 0.6), thing(2, 0.4)];
  expect(objectLookedAt(eyesAt(0.4), objects, [])?.trackId).toBe(2);
  expect(objectLookedAt(eyesAt(0.7), objects, [])?.trackId).toBe(1);
  expect(objectLookedAt(eyesAt(0.95), objects, [])).toBeNull();
});

test('gaze that trails an object counts only if it moves with it', () => {
  const trailing = (x) => eyesAt(0.39, { movement: 'pursuit', velocityPerS: { x, y: 0 } });
  expect(objectLookedAt(trailing(0.18), [thing(1, 0.5)], [thing(1, 0.48)])?.trackId).toBe(1);
  expect(objectLookedAt(trailing(-0.2), [thing(1, 0.5)], [thing(1, 0.48)])).toBeNull();
});

test('chance is higher for central and for large objects', () => {
  expect(chanceOfLooking([])).toBe(0);
  expect(chanceOfLooking([thing(1, 0.5)])).toBeGreaterThan(3 * chanceOfLooking([thing(1, 0.1)]));
  expect(chanceOfLooking([thing(1, 0.5, 1)])).toBeGreaterThan(0.95);
});

test('the likeliest next object is near and liked, and is not the present one', () => {
  const objects = [thing(1, 0.3), thing(2, 0.4), thing(3, 0.6, 0.1, 'tiger')];
  const next = (liking) => likeliestNext(objects, { x: 0.3, y: 0.5 }, 1, liking)?.trackId;
  expect(next(() => 0)).toBe(2);
  expect(next((label) => Number(label === 'tiger'))).toBe(3);
  expect(likeliestNext([], null, null, () => 0)).toBeNull();
});

test.each([
  { habit: 'keeps still', x: 0.2, other: 0.8 },
  { habit: 'returns to the subject', x: 0.8, other: 0.2 },
])('it learns that a viewer $habit', ({ x, other }) => {
  const habits = new GazeHabits();
  const [look, objects] = [{ gaze: { x: 0.2, y: 0.5 }, trackId: null }, [thing(1, 0.8)]];
  for (let count = 0; count < 60; count++) habits.learn(look, objects, { x, y: 0.5 });
  const distanceTo = (x) => expectedDistance(habits.expect(look, objects), { x, y: 0.5 });
  expect(distanceTo(x)).toBeLessThan(distanceTo(other) / 3);
});
