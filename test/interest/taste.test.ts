import { expect, test } from 'vitest';
import { Kalman } from '../../src/interest/kalman.js';
import { Taste } from '../../src/interest/taste.js';

const clipOf = (topic) => ({ clipId: null, topic, objects: [], action: 0, repeats: 0 });

test('a topic that was never met has the appeal of its own ordinary clip, as of the latest reading', () => {
  const filter = new Kalman();
  const taste = new Taste(filter, true);
  const read = (topic, value) => filter.observe(taste.interest(clipOf(topic)), value, 0.1);
  for (const topic of ['tiger', 'eagle']) {
    read(topic, 1);
    taste.expose(clipOf(topic), 5);
  }
  const bear = taste.topicAppeal('bear');
  expect(bear).toEqual(taste.appeal(clipOf('bear')));
  expect(taste.topicAppeal('tiger').interest.mean).toBeGreaterThan(bear.interest.mean);

  read('tiger', 0);
  const dolphin = taste.topicAppeal('dolphin');
  expect(dolphin).toEqual(taste.appeal(clipOf('dolphin')));
  expect(dolphin.interest.sd).toBeLessThan(bear.interest.sd);
});
