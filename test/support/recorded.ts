import { ENGINE_VERSION } from '../../src/engine/engine.js';
import { SessionWriter } from '../../src/session/writer.js';
import { Simulator } from '../../src/headless/simulator.js';

/**
 * Records a simulated viewer's session, faster than real time, and returns its id.
 * `notes` are `[timeS, note]` in order, and `logged` can change an input on its way to the file.
 */
export async function recordSession(
  home,
  clips,
  { about = {}, notes = [], logged = (input) => input, ...trial } = {},
) {
  const simulator = new Simulator({
    home,
    clips: clips.map(({ id, hash, shotIndex, topic, title }) => ({ id, hash, shotIndex, topic, title })),
  });
  const writer = new SessionWriter(home, {
    ...{ startedAt: new Date().toISOString(), participant: null, engineVersion: ENGINE_VERSION, seed: 1 },
    ...{ policy: 'adaptive', modelHash: (await simulator.openForecaster()).hash, ...about },
  });
  const waiting = [[0, { kind: 'source', source: 'simulated' }], ...notes];
  const usual = { seed: 1, viewer: 'graded', policy: 'adaptive', durationS: 20, brightnessSequence: false };
  await simulator.run({ ...usual, ...trial }, (input, outputs) => {
    writer.log(logged(input), outputs);
    while (input.type === 'tick' && waiting[0]?.[0] <= input.timeS) writer.note(waiting.shift()[1]);
  });
  writer.finish();
  await simulator.close();
  return writer.id;
}
