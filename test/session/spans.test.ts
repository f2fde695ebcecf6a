import fc from 'fast-check';
import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { readSession } from '../../src/session/reader.js';
import { SessionWriter } from '../../src/session/writer.js';
import { scratchFolder } from '../support/folders.js';

const home = locateHome(scratchFolder());
const stream = (source) => ({ source, pupilUnit: 'none', gazeSpace: 'picture', widthDeg: 40, heightDeg: 23 });
const writer = new SessionWriter(home, { startedAt: '2027-01-02T10:00:00Z', participant: null });
writer.log({ type: 'stream', info: stream('simulated') }, []);
for (let step = 1; step <= 200; step++) {
  writer.log({ type: 'samples', samples: [{ kind: 'blink', timeS: step / 4, edge: 'onset' }] }, []);
  writer.log({ type: 'tick', timeS: step / 4 }, [{ type: 'outlook', timeS: step / 4 }]);
  if (step === 81) writer.log({ type: 'stream', info: stream('pointer') }, []);
  if (step === 99) writer.log({ type: 'command', command: { name: 'pin', clipId: 'widthDeg' } }, []);
}
writer.finish();

test('spans that meet read all of a session once, and each only its own part', () => {
  readSession(writer.id, home, (session) =>
    fc.assert(
      fc.property(fc.double({ min: -1, max: 52, noNaN: true }), (atS) => {
        const spans = [
          { fromS: -Infinity, toS: atS },
          { fromS: atS, toS: Infinity },
        ];
        expect(spans.flatMap((span) => [...session.inputs(span)])).toEqual([...session.inputs()]);
        const [early, late] = spans.map((span) => [...session.outputs(span)]);
        expect(early.length + late.length).toBe(200);
        expect(early.filter(({ timeS }) => timeS >= atS)).toEqual([]);
        expect(late.filter(({ timeS }) => timeS < atS - 0.5)).toEqual([]);
      }),
      { numRuns: 30 },
    ),
  );
});

test('changes of stream are found with their times', () => {
  expect(readSession(writer.id, home, (session) => session.streams())).toEqual([
    { timeS: 0, info: stream('simulated') },
    { timeS: 20.25, info: stream('pointer') },
  ]);
});
