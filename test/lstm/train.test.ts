import { beforeAll, expect, test } from 'vitest';
import { Audience } from '../../src/lstm/audience.js';
import { placesIn } from '../../src/lstm/films.js';
import { forecastViewings } from '../../src/lstm/forecast-viewings.js';
import { forecasterFrom } from '../../src/lstm/forecaster.js';
import { trainModel } from '../../src/lstm/train.js';
import { errorOf, madeLight, madeViewing } from '../support/pupil-viewings.js';

const dark = (viewing) => ({ ...viewing, light: null });
const onSharedClip = (seed) => madeViewing(seed, { light: madeLight(600, 99), clip: 'shared' });
const seeds = [1, 2, 3, 4, 5, 6, 7, 8];
const viewings = seeds.flatMap((seed) => [madeViewing(seed), onSharedClip(seed)]);
let card, model;

beforeAll(async () => {
  const trained = await trainModel(viewings, { maxEpochs: 2 });
  [card, model] = [trained.card, await forecasterFrom(trained.bytes)];
});

test('the card travels in the model, and shows it ahead of each baseline on held-out viewers', () => {
  expect(model.card).toEqual(card);
  expect(card).toMatchObject({
    viewers: 8,
    minutes: 16,
    seed: 1,
    inputs: ['light', 'audience'],
    licence: 'not stated',
  });
  expect(card.members.map(({ heldOutViewers }) => heldOutViewers)).toEqual([2, 2, 2, 2]);
  for (const baseline of ['ridge', 'persistence', 'runningMean']) {
    card.error.model.forEach((error, horizon) => expect(error).toBeLessThan(card.error[baseline][horizon]));
  }
});

test('coming light and other viewers each help a new viewer, and each may be absent', async () => {
  const stranger = onSharedClip(20);
  const blind = await errorOf(forecastViewings(model, [dark(stranger)]));
  expect(await errorOf(forecastViewings(model, [stranger]))).toBeLessThan(0.6 * blind);
  expect(
    await errorOf(forecastViewings(model, [dark(stranger)], { audience: new Audience(viewings) })),
  ).toBeLessThan(0.6 * blind);
});

test('it remembers only the film that several viewers shared', () => {
  expect(card.films).toHaveLength(1);
  expect(placesIn(card.films, onSharedClip(20))(120)).toEqual({ film: 0, step: 120 });
  expect(placesIn(card.films, madeViewing(1))(120)).toBeNull();
});

test('the seed decides the model, and an input that it never saw changes nothing', async () => {
  const few = [1, 2].map((seed) => dark(madeViewing(seed)));
  const [first, again, other] = [
    await trainModel(few, { maxEpochs: 1 }),
    await trainModel(few, { maxEpochs: 1 }),
    await trainModel(few, { maxEpochs: 1, seed: 2 }),
  ];
  expect(Buffer.compare(again.bytes, first.bytes)).toBe(0);
  expect(other.card.error.model).not.toEqual(first.card.error.model);
  const unlit = await forecasterFrom(first.bytes);
  const stranger = madeViewing(20);
  // The correction for a viewer learns from light whatever the model, so it is left out.
  expect(await errorOf(forecastViewings(unlit, [stranger], { learn: 'means' }))).toBe(
    await errorOf(forecastViewings(unlit, [dark(stranger)], { learn: 'means' })),
  );
});

test('simulated light teaches the light response to data that has no light', async () => {
  const unlit = [1, 2, 3].map((seed) => dark(madeViewing(seed, { slope: 0 })));
  const taught = await forecasterFrom((await trainModel(unlit, { maxEpochs: 1, simulateLight: true })).bytes);
  const errorOn = (viewing) => errorOf(forecastViewings(taught, [viewing], { learn: 'nothing' }));
  expect(await errorOn(madeViewing(20))).toBeLessThan(0.8 * (await errorOn(dark(madeViewing(20)))));
});

test('training stops by itself when there is nothing more to learn', async () => {
  const { card } = await trainModel(
    [1, 2].map((seed) => dark(madeViewing(seed, { slope: 0 }))),
    { maxEpochs: 1000 },
  );
  for (const { epochs } of card.members) expect(epochs).toBeLessThan(30);
});

test('one viewer, or too little data, is refused with the reason', async () => {
  await expect(trainModel([madeViewing(1, { steps: 1200 })])).rejects.toThrow(/one viewer/);
  await expect(trainModel([1, 2].map((seed) => madeViewing(seed, { steps: 160 })))).rejects.toThrow(
    /too little/,
  );
});
