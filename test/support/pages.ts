import { mean } from 'simple-statistics';
import { expect } from 'vitest';
import { seriousFindings } from './axe.js';
import { squareAt } from './clips.js';
import { eventually } from './stage.js';

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const HOSTILE = '<img src=x onerror="throw new Error(1)">';

export const textOf = (page, selector) =>
  page
    .locator(selector)
    .allTextContents()
    .then((texts) => texts.join('\n'));

export const shows = (page, selector, text) =>
  eventually(async () => expect(await textOf(page, selector)).toMatch(text));

/** Presses a button as someone without a mouse does. */
export async function press(scope, name) {
  await scope.getByRole('button', { name, exact: true }).press('Enter');
}

/** Axe finds nothing serious in either colour scheme, and no text has become markup. */
export async function expectSound(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    expect(await seriousFindings(page)).toEqual([]);
  }
  expect(await page.locator('img[src=x]').count()).toBe(0);
}

/** Checks that the framed video really shows this very frame of a generated clip. Returns the ground's colour. */
export async function expectFrame(page, frame) {
  const rgba = await page.evaluate(() => {
    const context = new OffscreenCanvas(160, 90).getContext('2d');
    context.drawImage(frames[0].document.querySelector('video'), 0, 0, 160, 90);
    return [...context.getImageData(0, 0, 160, 90).data];
  });
  const colourAt = (pixel) => rgba.slice(4 * pixel, 4 * pixel + 3);
  const dark = [...Array(160 * 90).keys()].filter((pixel) => Math.max(...colourAt(pixel)) < 80);
  // The square is 27 pixels wide, and moves about one a frame.
  const { x, y } = squareAt(frame / 30);
  expect(mean(dark.map((pixel) => pixel % 160))).toBeCloseTo(Math.round(160 * x - 13.5) + 13, 0);
  expect(mean(dark.map((pixel) => Math.floor(pixel / 160)))).toBeCloseTo(Math.round(90 * y - 13.5) + 13, 0);
  return colourAt(80 * 160 + 150);
}
