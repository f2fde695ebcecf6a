import { expect } from 'vitest';
import { seriousFindings } from './axe.js';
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

/** The red, green and blue that the framed video really shows at some points. */
export function videoColours(page, points) {
  return page.evaluate((places) => {
    const context = new OffscreenCanvas(160, 90).getContext('2d');
    context.drawImage(frames[0].document.querySelector('video'), 0, 0, 160, 90);
    return places.map(({ x, y }) => [...context.getImageData(160 * x, 90 * y, 1, 1).data.slice(0, 3)]);
  }, points);
}
