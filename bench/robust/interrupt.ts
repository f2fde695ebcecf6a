// Kills each writing command at random moments, and runs it on a disk that fills. Nothing stored may be lost or
// half-written, and a rerun must finish and leave no litter. It mounts a small tmpfs, so it needs Linux and root.
//   npx tsx bench/robust/interrupt.ts [--only pattern] [--kills n] [--fills n] [--seed n]
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, readdirSync, rmSync, statfsSync, watch, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { withScratchFolder } from '../../src/files/scratch.js';
import { seededRandom } from '../../src/math/random.js';
import { filesIn } from '../../test/robust/released.js';
import { watchBySocket } from '../../test/support/socket-player.js';
import { CLI } from '../support.js';
import { layOut } from './commands.js';
import { faultsIn, litterIn } from './soundness.js';

const { values } = parseArgs({
  options: {
    only: { type: 'string', default: '' },
    kills: { type: 'string', default: '3' },
    fills: { type: 'string', default: '2' },
    seed: { type: 'string', default: '1' },
  },
});
const random = seededRandom(Number(values.seed));
const KILLS_IN_A_ROW = 3;
const VIEWING_MS = 1500;
const total = { uses: 0, killed: 0, refused: 0, faults: 0 };

/** A kill comes after a time, or at one of the changes that the command makes to the folder, where it does most harm. */
async function run(args: string[], work: string, kill: { afterMs?: number; atChange?: number } = {}) {
  const env = { ...process.env, FOVEA_HOME: join(work, 'home'), TMPDIR: join(work, 'tmp') };
  const child = spawn(process.execPath, [CLI, ...args], { cwd: work, env, detached: true });
  const killAll = (): void =>
    void (child.exitCode ?? child.signalCode ?? process.kill(-child.pid!, 'SIGKILL'));
  const result = { changes: 0, stderr: '' };
  const folders = readdirSync(work, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isDirectory(),
  );
  const watchers = folders.map(({ parentPath, name }) =>
    watch(join(parentPath, name), () => ++result.changes === kill.atChange && killAll()).on(
      'error',
      () => {},
    ),
  );
  const timer = kill.afterMs === undefined ? undefined : setTimeout(killAll, kill.afterMs);
  child.stderr.on('data', (text) => (result.stderr += text));
  child.stdout.once('data', async (text) => {
    if (args[0] !== 'play') return;
    const viewer = await watchBySocket(JSON.parse(text).url).catch(() => null);
    await sleep(VIEWING_MS);
    viewer?.close();
    child.kill('SIGINT');
  });
  const startMs = performance.now();
  const [code] = await once(child, 'close');
  clearTimeout(timer);
  for (const watcher of watchers) watcher.close();
  // Children of a killed command count as alive until the system has reaped them.
  while (groupLives(child.pid!)) await sleep(20);
  return { ...result, code, wallMs: performance.now() - startMs };
}

function groupLives(id: number): boolean {
  try {
    return process.kill(-id, 0);
  } catch {
    return false;
  }
}

async function tryCommand(args: string[], original: string, disk: string): Promise<string> {
  const [work, filler] = [join(disk, 'work'), join(disk, 'filler')];
  const freeBytes = (): number => statfsSync(disk).bavail * statfsSync(disk).bsize;
  const reset = (): void => {
    rmSync(work, { recursive: true, force: true });
    cpSync(original, work, { recursive: true });
  };
  reset();
  const [before, freeBefore] = [filesIn(work), freeBytes()];
  const reference = await run(args, work);
  if (reference.code !== 0) return ((process.exitCode = 1), `it fails undisturbed: ${reference.stderr}`);
  const [whole, neededBytes] = [filesIn(work), Math.max(40_000, freeBefore - freeBytes())];

  const faults: string[] = [];
  const notRemoved = (): string[] =>
    Object.keys(filesIn(work))
      // A database that stays keeps its log while there is no room to merge it.
      .filter((name) => name in before && !(name.replace(/-wal$/, '') in whole))
      .map((name) => `${name} is not removed`);
  const rerun = async (): Promise<void> => {
    const { code, stderr } = await run(args, work);
    const wasDone = /There is no participant|was never taught/.test(stderr);
    if (code !== 0 && !wasDone) faults.push(`the rerun failed: ${stderr}`);
    faults.push(
      ...litterIn(work).map((name) => `${name} is left`),
      ...notRemoved(),
      ...(await faultsIn(work, before, whole)),
    );
  };

  const counts = { killed: 0, leftDrafts: 0, refused: 0 };
  for (let kill = 0; kill < Number(values.kills); kill++) {
    if (kill % KILLS_IN_A_ROW === 0) reset();
    const moment =
      kill % KILLS_IN_A_ROW === 1
        ? { afterMs: reference.wallMs * (0.3 + 0.7 * random.uniform()) }
        : { atChange: Math.ceil(reference.changes * random.uniform()) };
    const hasLanded = (await run(args, work, moment)).code === null;
    if (hasLanded) counts.killed++;
    if (litterIn(work).length > 0) counts.leftDrafts++;
    faults.push(...(await faultsIn(work, before, whole)));
    if ((kill + 1) % KILLS_IN_A_ROW === 0) await rerun();
    else if (!hasLanded) reset();
  }
  for (let fill = 0; fill < Number(values.fills); fill++) {
    reset();
    writeFileSync(
      filler,
      Buffer.alloc(freeBytes() - Math.floor(fill === 0 ? 0 : neededBytes * random.uniform())),
    );
    const { code, stderr } = await run(args, work);
    rmSync(filler);
    if (code !== 0) counts.refused++;
    else faults.push(...notRemoved());
    const isPlain =
      code === 1 && /fovea: .*(disk is full|[Mm]ake room|[Ff]ree some space|No space left)/.test(stderr);
    if (code !== 0 && !isPlain) faults.push(`on a full disk it exits ${code}: ${stderr.trim().slice(-200)}`);
    faults.push(...(await faultsIn(work, before, whole)));
    await rerun();
  }
  if (faults.length > 0) process.exitCode = 1;
  const { killed, leftDrafts, refused } = counts;
  total.uses++;
  total.killed += killed;
  total.refused += refused;
  total.faults += faults.length;
  const tally = `${killed} kills landed, ${leftDrafts} amid a draft; ${refused} of ${values.fills} full disks stopped it`;
  return [`${tally}; ${faults.length} faults`, ...new Set(faults)].join('\n    ');
}

await withScratchFolder(async (folder) => {
  const [original, disk] = [join(folder, 'original'), join(folder, 'disk')];
  const commands = await layOut(original);
  mkdirSync(disk);
  execFileSync('mount', ['-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', disk]);
  try {
    for (const [name, args] of Object.entries(commands))
      if (new RegExp(values.only).test(name))
        console.log(name.padEnd(18), await tryCommand(args, original, disk));
    console.log(
      `${total.killed} kills and ${total.refused} full disks, over ${total.uses} uses: ${total.faults} faults`,
    );
  } finally {
    execFileSync('umount', [disk]);
  }
});
