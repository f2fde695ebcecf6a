import { chromium } from 'playwright-core';
import { findChromium } from './find-chromium.js';

export function launchChromium() {
  return chromium.launch({ executablePath: findChromium(), args: ['--disable-gpu', '--disable-quic'] });
}
