import { expect, test } from 'vitest';
import { ForecastWindow } from '../../src/interest/forecast-window.js';

function feed(window, from, to, pupilAt = (step) => 3 + step / 1000, endedFixation = null) {
  for (let step = from; step <= to; step++)
    window.push({ timeS: step / 10, pupil: pupilAt(step), endedFixation }, 0.25);
  return window;
}

test('a request holds the last 10 s, oldest first, and is plain data', () => {
  const request = feed(new ForecastWindow('mm'), 1, 250).request([0.5]);
  expect(request).toMatchObject({ originS: 25, unit: 'mm', comingLight: [0.5] });
  expect([request.pupil.length, request.pupil[0], request.pupil[99]]).toEqual([100, 3.151, 3.25]);
  expect(JSON.parse(JSON.stringify(request))).toEqual(request);
});

test('there is no request from too little pupil, or from a stale one', () => {
  expect(new ForecastWindow('mm').request(null)).toBeNull();
  expect(feed(new ForecastWindow('mm'), 1, 29).request(null)).toBeNull();
  const window = feed(new ForecastWindow('mm'), 1, 100);
  expect(feed(window, 101, 120, () => null).request(null)).not.toBeNull();
  expect(feed(window, 121, 121, () => null).request(null)).toBeNull();
});

test('skipped steps are missing, not squeezed out', () => {
  const { pupil } = feed(feed(new ForecastWindow('px'), 1, 100), 111, 111).request(null);
  expect(pupil.slice(88)).toEqual([3.1, ...Array(10).fill(null), 3.111]);
});

test('a clock that restarts empties the window but keeps the viewer', () => {
  const window = feed(
    feed(new ForecastWindow('mm'), 1, 400, () => 5),
    1,
    50,
    () => 3,
  );
  const { pupil, history } = window.request(null);
  expect(pupil.filter((value) => value !== null)).toEqual(Array(50).fill(3));
  expect(history.viewing.steps).toBe(0);
  expect(history.viewer.pupil).toBeCloseTo(5);
});

test('a fixation counts from its end until it leaves the window', () => {
  const fixation = { x: 0.2, y: 0.4, startS: 4.5, durationS: 0.4 };
  const window = feed(new ForecastWindow('mm'), 1, 49);
  expect(window.request(null).fixations).toEqual([]);
  expect(feed(window, 50, 50, undefined, fixation).request(null).fixations).toEqual([fixation]);
  expect(feed(window, 51, 150).request(null).fixations).toEqual([]);
});
