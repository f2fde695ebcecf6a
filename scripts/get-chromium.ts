// Gets the tests a browser if there is none: Debian's for root, who may install it, and else Playwright's.
import { spawnSync } from 'node:child_process';
import { findChromium } from './find-chromium.js';

const run = (command) => spawnSync(command, { shell: true, stdio: 'inherit' });

if (!findChromium() && process.getuid?.() === 0) {
  run(
    'grep -qx ID=debian /etc/os-release && apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq -y chromium',
  );
}
if (!findChromium()) run('npx playwright-core install --no-shell chromium');
if (!findChromium()) {
  console.error(
    'The browser tests need Chromium or Chrome. Install one, or give its path in FOVEA_CHROMIUM.',
  );
  process.exit(1);
}
