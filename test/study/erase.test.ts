import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { emptyProfile } from '../../src/interest/profile.js';
import { Library } from '../../src/library/library.js';
import { readCard } from '../../src/lstm/card.js';
import { openForecaster, SHIPPED_MODEL } from '../../src/lstm/forecaster.js';
import { saveModel } from '../../src/lstm/save-model.js';
import { sessionIds, sessionPath } from '../../src/session/catalogue.js';
import { SessionWriter } from '../../src/session/writer.js';
import { profilePath, writeProfile } from '../../src/station/profiles.js';
import { replaySession } from '../../src/headless/replay-session.js';
import { issueCode } from '../../src/study/codes.js';
import { eraseParticipant, planErasure } from '../../src/study/erase.js';
import { exportSessions } from '../../src/study/export.js';
import { foveaJson } from '../support/cli.js';
import { scratchFolder } from '../support/folders.js';
import { recordSession } from '../support/studies.js';
import { twoCuts } from './two-cuts.js';

const { cuts, freshHome } = await twoCuts();
const record = (home, participant, options = {}) =>
  recordSession(home, { clips: cuts, durationS: 2, greys: false, participant, ...options });
const filesOf = ({ root }) =>
  readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

it('leaves no trace of a person in the home, and names their exports', async () => {
  const home = freshHome();
  const own = [await record(home, 'Quokka7'), await record(home, 'quokka7')];
  const copy = await record(home, null, { source: 'recording', about: { derivedFrom: [own[0]] } });
  const other = await record(home, 'Quokka');
  for (const code of ['Quokka7', 'Quokka']) writeProfile(code, home, emptyProfile());
  for (const [name, sessions] of Object.entries({ mixed: [own[1], other], clean: [other] })) {
    const card = { ...readCard(readFileSync(SHIPPED_MODEL), ''), sessions };
    await saveModel({ bytes: Buffer.from(JSON.stringify(card)), card }, home, name);
  }
  const [shared, unrelated] = ['Quokka7.zip', 'other.fovea'].map((name) => join(scratchFolder(), name));
  await exportSessions(own, { home, format: 'csv', out: shared });
  await exportSessions([other], { home, format: 'bundle', out: unrelated });
  const { out: report } = await foveaJson(['report', own[1], other, '--home', home.root], {
    cwd: scratchFolder(),
  });

  mkdirSync(home.downloads);
  writeFileSync(join(home.downloads, 'left-by-a-kill.csv'), 'Quokka7');

  const before = filesOf(home);
  expect(planErasure('QUOKKA7', home).sessions).toEqual([...own, copy]);
  expect(filesOf(home)).toEqual(before);
  const erasure = await foveaJson(['erase', 'QUOKKA7', '--home', home.root]);
  expect(erasure.exports.map(({ where }) => where)).toEqual([shared, report]);
  expect(sessionIds(home)).toEqual([other]);
  expect(readdirSync(home.models).sort()).toEqual(['clean.card.json', 'clean.onnx']);
  expect(existsSync(profilePath('Quokka', home))).toBe(true);
  expect(filesOf(home).filter((path) => /quokka7/i.test(path + readFileSync(path, 'latin1')))).toEqual([]);
  expect(() => eraseParticipant('Quokka7', home)).toThrow('There is no participant');
});

it('takes one session by its id, even a damaged one', async () => {
  const home = freshHome();
  const [first, second, damaged] = [
    await record(home, 'P1'),
    await record(home, 'P1'),
    await record(home, 'P2'),
  ];
  writeFileSync(sessionPath(damaged, home), 'junk');
  expect(eraseParticipant(first, home)).toMatchObject({
    sessions: [first],
    otherSessions: [second],
    unreadable: [damaged],
  });
  eraseParticipant(damaged, home);
  expect(sessionIds(home)).toEqual([second]);
});

it('refuses while the person is being recorded, but not after a recording was cut short', async () => {
  const home = freshHome();
  await record(home, 'P1');
  const writer = new SessionWriter(home, { startedAt: new Date().toISOString(), participant: 'P1' });
  writer.note({ kind: 'source', source: 'pupil' });
  expect(() => eraseParticipant('P1', home)).toThrow('still being recorded');
  expect(sessionIds(home)).toHaveLength(2);
  writer.close();
  eraseParticipant('P1', home);
  expect(readdirSync(home.sessions)).toEqual([]);
});

it.each(['', '..', '../x', '*', 'last', '../station'])('removes nothing for %j', async (text) => {
  const home = freshHome();
  await record(home, null);
  mkdirSync(home.profiles);
  writeFileSync(home.stationFile, '{}');
  const before = filesOf(home);
  expect(() => eraseParticipant(text, home)).toThrow('There is no participant');
  expect(filesOf(home)).toEqual(before);
});

it('leaves a session to replay identically after more sessions, library edits and the erasure of the one that it follows', async () => {
  const home = freshHome();
  const forecaster = await openForecaster(undefined, home);
  const leader = await record(home, 'P1');
  const study = { id: 'study-a', condition: 'b', order: 0, follows: leader };
  const id = await record(home, 'P2', { durationS: 45, greys: true, forecaster, about: { study } });
  await forecaster.close();
  const before = await replaySession(id, { home });
  expect(before.difference).toBeNull();
  expect(Math.min(before.verdicts.length, before.run.forecasts.length)).toBeGreaterThan(5);

  await record(home, 'P2', { seed: 9 });
  const library = new Library(home);
  library.edit([cuts[0].id], { topic: 'renamed' });
  library.edit([cuts[1].id], { excluded: true });
  library.close();
  expect(eraseParticipant('P1', home).yokedSessions).toEqual([id]);
  expect(await replaySession(id, { home })).toEqual(before);
});

it('does not give a typed code to the next participant once its owner is erased', async () => {
  const home = freshHome();
  await record(home, 'P01');
  eraseParticipant('P01', home);
  expect(issueCode(home, [])).toBe('P02');
});
