import { decode, encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Engine } from '../../src/engine/engine.js';
import { animalLibrary, makeLibrary } from '../support/footage.js';
import { likes, plainViewer } from '../support/plain-viewer.js';
import { Screening } from '../support/screening.js';

const library = animalLibrary();
const command = (screening, name, clipId = undefined) =>
  screening.send({ type: 'command', command: { name, clipId } });
const rerun = (inputs, options) => {
  const engine = new Engine(options);
  return inputs.flatMap((input) => engine.step(decode(encode(input))));
};

test('the first cut comes on the first tick with a clip, and outlooks flow before it', () => {
  const screening = new Screening(library, { clips: [] });
  const decisions = () => screening.tick().filter(({ type }) => type !== 'moment');
  expect(decisions().map(({ type }) => type)).toEqual(['outlook']);
  screening.send({ type: 'library', added: library.clips, removedIds: [] });
  const [cut, prefetch] = decisions();
  expect(cut).toMatchObject({ type: 'cut', segment: { index: 0, streamStartS: 0 } });
  expect(prefetch.type).toBe('prefetch');
  for (let tick = 0; tick < 300; tick++) screening.tick();
  expect(screening.all('cut')).toHaveLength(1);
});

test('it must be started, and only once', () => {
  expect(() => new Engine(library).step({ type: 'tick', timeS: 0 })).toThrow(/first input must be "start"/);
  const screening = new Screening(library);
  expect(() => screening.send(screening.inputs[0])).toThrow(/already started/);
});

test('most cuts were fetched early', () => {
  const { outputs } = new Screening(library).listen().play(200, plainViewer({ liking: likes('bear') }));
  const cuts = outputs
    .flatMap((output, at) => (output.type === 'cut' ? [{ ...output.segment, at }] : []))
    .slice(1);
  const fetched = cuts.filter(
    ({ hash, at }) => outputs.slice(0, at).findLast(({ type }) => type === 'prefetch').hash === hash,
  );
  expect(fetched.length).toBeGreaterThan(0.6 * cuts.length);
});

test('whatever happens, the timeline stays filled and sound, and the log repeats every output', () => {
  const lengthsS = fc.array(fc.constantFrom(0.2, 0.9, 2.5, 6, 25), { minLength: 1, maxLength: 7 });
  const event = fc.record({
    afterS: fc.constantFrom(0.1, 0.3, 1, 4),
    name: fc.constantFrom(
      'skip',
      'pin',
      'ban',
      'unban',
      'withdraw',
      'add',
      'broken',
      'next broken',
      'pointer',
      'eyes',
      'hold',
      'step back',
    ),
    which: fc.nat(6),
  });
  const policy = fc.constantFrom('adaptive', 'random', 'classic', 'fixed');
  fc.assert(
    fc.property(
      fc.nat(),
      policy,
      lengthsS,
      fc.array(event, { maxLength: 14 }),
      (seed, policy, lengths, events) => {
        const small = makeLibrary(
          lengths.map((durationS, at) => ({
            id: `t${at % 3}-${at}`,
            durationS,
            fps: at % 2 ? 25 : 30,
            luminance: 0.1 + at / 10,
          })),
        );
        const viewer = plainViewer({ seed });
        const screening = new Screening(small, { seed, settings: { policy } }).listen();
        const present = new Set(small.clips.map(({ id }) => id));
        for (const { afterS, name, which } of events) {
          screening.play(afterS, viewer);
          const clip = small.clips[which % lengths.length];
          const { segment } = name === 'broken' ? screening.playing : screening.timeline.at(-1);
          if (name === 'skip') screening.send({ type: 'command', command: { name } });
          else if (['pin', 'ban', 'unban'].includes(name)) command(screening, name, clip.id);
          else if (name === 'add' && present.add(clip.id))
            screening.send({ type: 'library', added: [clip], removedIds: [] });
          else if (name === 'withdraw' && present.size > 1 && present.delete(clip.id)) {
            screening.send({ type: 'library', added: [], removedIds: [clip.id] });
          } else if (name.endsWith('broken') && present.size > 1 && present.delete(segment.clipId)) {
            screening.send({ type: 'unplayable', segmentIndex: segment.index });
          } else if (name === 'pointer') screening.listen({ source: 'pointer', pupilUnit: 'none' });
          else if (name === 'eyes') screening.listen({ source: 'simulated' });
          else if (name === 'hold') screening.send({ type: 'hold', timeS: screening.timeS });
          else if (name === 'step back') screening.streamS = Math.max(0, screening.streamS - 0.5);
        }
        screening.play(4, viewer);

        expect(screening.all('cut').map(({ segment }) => segment.index)).toEqual([
          ...screening.all('cut').keys(),
        ]);
        for (const { segment, lengthS, probability } of screening.played().slice(0, -1)) {
          const frames = lengthS * segment.fps;
          expect(frames).toBeCloseTo(Math.round(frames), 4);
          expect(Math.round(frames)).toBeLessThanOrEqual(segment.toFrame - segment.fromFrame);
          expect(segment.fromFrame % segment.fps).toBe(0);
          expect(probability).toSatisfy((chance) => chance > 0 && chance <= 1);
        }
        expect(present).toContain(screening.playing.segment.clipId);
        expect(Buffer.compare(encode(rerun(screening.inputs, small)), encode(screening.outputs))).toBe(0);
        const followed = rerun(screening.inputs, { ...small, follow: screening.all('cut') });
        expect(followed.filter(({ type }) => type === 'cut')).toEqual(screening.all('cut'));
      },
    ),
    { numRuns: 80 },
  );
});

test('outputs survive MessagePack unchanged', () => {
  const viewer = plainViewer();
  const { outputs } = new Screening(library).listen().calibrate(viewer).play(50, viewer);
  expect(new Set(outputs.map(({ type }) => type)).size).toBe(6);
  expect(decode(encode(outputs))).toStrictEqual(outputs);
});

describe('the operator and the player', () => {
  const started = () => new Screening(library, { settings: { policy: 'fixed' } }).play(2);

  test('a skip cuts within a second, and no sooner than the player can follow', () => {
    const screening = started();
    command(screening, 'skip');
    const [, { leadS, cause }] = screening.play(2).played();
    expect(cause).toBe('the operator skipped it');
    expect(leadS).toSatisfy((value) => value >= 0.7 && value < 1);
  });

  test.each(['ban', 'withdraw'])('%s ends the clip on screen, and keeps it off', (how) => {
    const screening = started();
    const { clipId } = screening.playing.segment;
    if (how === 'ban') command(screening, 'ban', clipId);
    else screening.send({ type: 'library', added: [], removedIds: [clipId] });
    expect(screening.play(200).share(({ id }) => id === clipId, 3)).toBe(0);
  });

  test('an unplayable segment is replaced at its own start, or at once if it is playing', () => {
    const screening = started().play(5);
    const { index, streamStartS } = screening.timeline[1].segment;
    const [coming] = screening.send({ type: 'unplayable', segmentIndex: index });
    expect(coming.segment).toMatchObject({ index: index + 1, streamStartS });
    const [now] = screening.send({ type: 'unplayable', segmentIndex: 0 });
    expect(now.segment.streamStartS).toBeCloseTo(6.9);
  });

  test('when the only clip breaks, the next to arrive takes its place', () => {
    const screening = new Screening(library, { clips: library.clips.slice(0, 1) });
    screening.tick();
    expect(screening.send({ type: 'unplayable', segmentIndex: 0 })).toEqual([]);
    screening.send({ type: 'library', added: library.clips.slice(5, 6), removedIds: [] });
    screening.tick();
    expect(screening.all('cut')[1].segment).toMatchObject({
      index: 1,
      clipId: library.clips[5].id,
      streamStartS: 0,
    });
  });
});

test('what simulated eyes liked does not count for the person who takes over', () => {
  const screening = new Screening(library)
    .listen({ source: 'simulated' })
    .play(120, plainViewer({ liking: likes('eagle') }));
  const eagle = () =>
    screening
      .all('outlook')
      .at(-1)
      .topics.find(({ topic }) => topic === 'eagle');
  expect(eagle().interest.mean).toBeGreaterThan(0.5);
  screening.listen({ source: 'pointer', pupilUnit: 'none' }).play(2);
  expect(Math.abs(eagle().interest.mean)).toBeLessThan(0.05);
  expect(screening.all('outlook').at(-1).lightSlope).toBeNull();
});

test('following a log, the same settings agree with it and another policy gives its own chances', () => {
  const screening = new Screening(library).listen().play(120, plainViewer({ liking: likes('tiger') }));
  const cuts = screening.all('cut');
  const opinions = (policy) => {
    const [start, ...rest] = screening.inputs;
    const inputs = [{ ...start, settings: { ...start.settings, policy } }, ...rest];
    return rerun(inputs, { ...library, follow: cuts }).filter(({ type }) => type === 'second-opinion');
  };
  expect(opinions('adaptive').map(({ choice, probability }) => [choice, probability])).toEqual(
    cuts.map(({ choice, probability }) => [choice, probability]),
  );
  for (const { chanceOfPlayed } of opinions('random').slice(3)) expect(chanceOfPlayed).toBeCloseTo(1 / 13);
});
