import { expect, test } from 'vitest';
import { SegmentList } from '../../src/queue/segment-list.js';
import { Script } from '../../src/station/script.js';

const questions = ['Good?', 'Clear?'].map((text) => ({ text, low: 'no', high: 'yes', points: 5 }));

function scripted(stop) {
  const [segments, broken, notes] = [new SegmentList(), new Set(), []];
  const add = (index, clipId, streamStartS) =>
    segments.add({ index, clipId, hash: 'h', fps: 30, fromFrame: 0, toFrame: 90, streamStartS });
  add(0, 'a', 0);
  const script = new Script({ stop, questions }, ['a', 'b'], segments, broken, (note) => notes.push(note));
  return { script, add, broken, notes, answer: (value) => script.answer(script.question().key, value) };
}

test('a comparison asks after each video, and a second press answers nothing', () => {
  const { script, add, notes, answer } = scripted('after-each-clip');
  add(1, 'b', 3);
  script.reached(1);
  expect(script.question()).toBeNull();
  script.reached(script.stopAtS());
  const { key } = script.question();
  script.answer(key, 6);
  script.answer(key, 4);
  script.answer(key, 4);
  answer(null);
  expect(script.stopAtS()).toBe(6);
  script.reached(6);
  answer(1);
  expect(script.isOver).toBe(false);
  answer(2);
  expect(notes).toEqual([
    { kind: 'rating', question: 0, clipId: 'a', value: 4 },
    { kind: 'rating', question: 0, clipId: 'b', value: 1 },
    { kind: 'rating', question: 1, clipId: 'b', value: 2 },
    { kind: 'completed' },
  ]);
});

test('a comparison that could not show every video ends, but is not completed', () => {
  const { script, broken, answer } = scripted('after-each-clip');
  script.reached(3);
  [1, 1].forEach(answer);
  broken.add('b');
  script.clipBroke();
  expect(script).toMatchObject({ isOver: true, isCompleted: false });
});

test('a stream asks once, at its end', () => {
  const { script, notes, answer } = scripted(60);
  script.reached(60);
  [3, 5].forEach(answer);
  expect(notes.map(({ kind, clipId }) => [kind, clipId])).toEqual([
    ['rating', null],
    ['rating', null],
    ['completed', undefined],
  ]);
  expect(script.stopAtS()).toBe(60);
});
