// CLEAR MOT (Bernardin and Stiefelhagen, 2008), matching at an overlap of 0.5.
import { munkres } from 'munkres';
import { overlap } from '../../src/vision/boxes.js';
import type { MotBox } from '../../src/vision/mot.js';

const UNMATCHED = 1000;

/** Both are lists of `{ frame, id, x, y, width, height }`. Truth with a score of 0 is not scored. */
export function scoreTracks(allTruth, tracks) {
  const truth = allTruth.filter((row) => row.score !== 0);
  const [truthAt, tracksAt] = [truth, tracks].map(byFrame);
  const lastMatch = new Map();
  let matches = 0;
  let switches = 0;
  for (const frame of [...truthAt.keys()].sort((a, b) => a - b)) {
    const people = new Set<MotBox>(truthAt.get(frame));
    const guesses = new Set<MotBox>(tracksAt.get(frame));
    const match = (person, guess) => {
      if ((lastMatch.get(person.id) ?? guess.id) !== guess.id) switches++;
      lastMatch.set(person.id, guess.id);
      people.delete(person);
      guesses.delete(guess);
      matches++;
    };
    for (const person of people) {
      const same = [...guesses].find((guess) => guess.id === lastMatch.get(person.id));
      if (same && overlap(person, same) >= 0.5) match(person, same);
    }
    if (people.size === 0 || guesses.size === 0) continue;
    const [rows, columns] = [[...people], [...guesses]];
    const costs = rows.map((person) =>
      columns.map((guess) => (overlap(person, guess) >= 0.5 ? 1 - overlap(person, guess) : UNMATCHED)),
    );
    for (const [row, column] of munkres(costs)) {
      if (costs[row][column] < UNMATCHED) match(rows[row], columns[column]);
    }
  }
  const misses = truth.length - matches;
  const falseAlarms = tracks.length - matches;
  return {
    mota: 100 * (1 - (misses + falseAlarms + switches) / truth.length),
    switches,
    misses,
    falseAlarms,
  };
}

function byFrame(rows) {
  const frames = new Map<number, MotBox[]>();
  for (const row of rows) if (!frames.get(row.frame)?.push(row)) frames.set(row.frame, [row]);
  return frames;
}
