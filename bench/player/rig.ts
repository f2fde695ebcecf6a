// What the player's benchmarks share: generated clips, a served station and a browser.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../../scripts/launch-chromium.js';
import { foveaJson, startFovea } from '../../test/support/cli.js';

export async function until(attempt) {
  for (;;) {
    const result = await Promise.resolve()
      .then(attempt)
      .catch(() => null);
    if (result) return result;
    await sleep(50);
  }
}

/** `writeClips(folder)` makes the footage, which is ingested before anything is timed. */
export async function withRig({ writeClips, args, env = {} }, measure) {
  const scratch = mkdtempSync(join(tmpdir(), 'fovea-bench-'));
  const [folder, home] = [join(scratch, 'clips'), join(scratch, 'home')];
  await writeClips(folder);
  const common = [folder, '--detector', 'motion', '--home', home];
  const { clips } = await foveaJson(['ingest', ...common]);
  const fovea = startFovea(['play', ...common, '--json', '--port', '0', ...args], { env });
  const browser = await launchChromium();
  try {
    await measure({ ...(await until(() => JSON.parse(fovea.output.stdout))), fovea, browser, home, clips });
  } finally {
    await Promise.all([browser.close(), fovea.stop()]);
    rmSync(scratch, { recursive: true });
  }
}
