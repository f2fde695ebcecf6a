import { expect, test } from 'vitest';
import { locateHome } from '../../src/files/home.js';
import { Audience } from '../../src/lstm/audience.js';
import { trainModel } from '../../src/lstm/train.js';
import { sessionCuts } from '../../src/recordings/session-steps.js';
import { readTrainingData } from '../../src/training/data.js';
import { recordSession } from '../support/recorded.js';
import { ingestedClips } from '../support/stage.js';

test('sessions train a model, with their light and their places in clips, and the card names no participant', async () => {
  const { clips, freshHome } = await ingestedClips();
  const home = locateHome(freshHome());
  const ids = [];
  for (const seed of [1, 2])
    ids.push(
      await recordSession(home, clips, { seed, durationS: 50, about: { participant: `code-${seed}` } }),
    );
  const { viewings, sessions, credits } = await readTrainingData([home.sessions, ids[0]], home);
  expect(viewings.map(({ viewer }) => viewer).sort()).toEqual(['code-1', 'code-2']);

  const first = viewings.find(({ viewer }) => viewer === 'code-1');
  const played = sessionCuts(ids[0], home).map(({ segment }) => segment.clipId);
  expect(first.clips.slice(0, 6).map(({ clip }) => clip)).toEqual(played.slice(0, 6));
  expect(first.light.filter((light) => light > 0 && light < 1).length).toBeGreaterThan(450);
  expect(new Audience(viewings).traceFor(first)).not.toBeNull();

  const { card } = await trainModel(viewings, { maxEpochs: 1, sessions, data: credits });
  expect(card).toMatchObject({
    sessions: ids,
    data: [{ name: 'simulated Fovea sessions' }],
    inputs: ['fixations', 'light', 'audience'],
  });
  expect(JSON.stringify(card)).not.toContain('code-');
});
