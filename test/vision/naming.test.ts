import { describe, expect, test } from 'vitest';
import { nameObjects } from '../../src/vision/naming.js';
import { Vocabulary } from '../../src/vision/vocabulary.js';

// The rules that turn the models' scores into names. The models themselves run in detector.data.test.ts.
const ID = {
  shark: 2,
  greyWhale: 147,
  orca: 148,
  dugong: 149,
  collie: 231,
  tiger: 292,
  iceBear: 296,
  sorrel: 339,
  volcano: 980,
};
const IMAGENET = Object.assign(
  Array.from({ length: 1000 }, (_, id) => `class ${id}`),
  {
    292: 'tiger, Panthera tigris',
    340: 'zebra',
    147: 'grey whale, gray whale',
    148: 'killer whale, orca',
    387: 'lesser panda, red panda',
    980: 'volcano',
  },
);
const COCO = ['person', 'bird', 'cat', 'horse', 'zebra', 'giraffe', 'surfboard', 'toothbrush'];

/** Each thing is DETR's guess, the classifier's votes if it was cropped, and anything else about the proposal. */
function names(things, labels = []) {
  const proposals = things.map(([guess, , rest], index) => {
    return {
      x: 0.15 + 0.3 * index,
      y: 0.5,
      width: 0.25,
      height: 0.4,
      score: 0.98,
      guess,
      guessScore: 0.95,
      ...rest,
    };
  });
  const crops = things.flatMap(([, votes], index) => {
    if (!votes) return [];
    const classes = new Float32Array(1000);
    for (const [name, vote] of Object.entries<number>(votes)) classes[ID[name]] = vote;
    return { proposal: proposals[index], classes, features: new Float32Array() };
  });
  const objects = nameObjects({ proposals, crops }, new Vocabulary(COCO, IMAGENET, labels));
  return objects.sort((a, b) => a.x - b.x).map(({ label }) => label);
}

test.each([
  ['the classifier corrects DETR', [['zebra', { tiger: 0.9 }]], ['tiger']],
  ['an ice bear is a polar bear', [['cat', { iceBear: 0.9 }]], ['polar bear']],
  [
    'sea mammals and some shark make a dolphin',
    [['bird', { orca: 0.15, dugong: 0.15, shark: 0.4 }]],
    ['dolphin'],
  ],
  ['a shark stays one', [['bird', { shark: 0.9, orca: 0.01 }]], ['shark']],
  [
    'a herd takes the name of those that were cropped',
    [['zebra', { tiger: 0.9 }], ['zebra']],
    ['tiger', 'tiger'],
  ],
  ['a cat that the classifier does not know is some animal', [['cat', { collie: 0.05 }]], ['animal']],
  [
    'a giraffe, which ImageNet lacks, is not overruled by a weak vote',
    [['giraffe', { tiger: 0.4 }]],
    ['giraffe'],
  ],
  [
    'a rider stays a person',
    [
      ['person', { sorrel: 0.8 }],
      ['horse', { sorrel: 0.9 }, { x: 0.3 }],
    ],
    ['person', 'horse'],
  ],
  [
    'a crowd does not take the name of one crop',
    [['person', { collie: 0.9 }], ['person']],
    ['dog', 'person'],
  ],
  ['a bird is not overruled by a weak vote', [['bird', { collie: 0.4 }]], ['bird']],
  [
    'a head is not a second tiger',
    [
      ['cat', { tiger: 0.9 }],
      ['cat', { tiger: 0.8 }, { x: 0.1, width: 0.1, height: 0.1 }],
    ],
    ['tiger'],
  ],
])('%s', (_, things, expected) => {
  expect(names(things)).toEqual(expected);
});

describe('asked-for labels', () => {
  const surfing = [['person'], ['surfboard', null, { x: 0.2, y: 0.72, height: 0.1 }], ['person']];

  test('a surfer is a person with a board', () => {
    expect(names(surfing)).toEqual(['person', 'surfboard', 'person']);
    expect(names(surfing, ['Surfers'])).toEqual(['surfer', 'surfboard', 'person']);
  });

  test('take their classes from the usual names', () => {
    expect(names([['bird', { orca: 0.5, greyWhale: 0.4 }]], ['whale'])).toEqual(['whale']);
    expect(names([['bird', { volcano: 0.9 }]], ['volcanoes'])).toEqual(['volcano']);
  });

  test('come before other animals, and those before people', () => {
    const vocabulary = new Vocabulary(COCO, IMAGENET, ['red panda']);
    const order = ['surfboard', 'tiger', 'red panda', 'person'].sort(
      (a, b) => vocabulary.interest(b) - vocabulary.interest(a),
    );
    expect(order).toEqual(['red panda', 'tiger', 'person', 'surfboard']);
  });

  test('an unknown one is refused, with near names and the fix', () => {
    expect(() => new Vocabulary(COCO, IMAGENET, ['whale shark'])).toThrow(
      /"whale shark".*grey whale.*fovea teach/,
    );
  });
});
