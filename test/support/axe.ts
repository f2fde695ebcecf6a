import axe from 'axe-core';

/** What axe finds serious or critical in a page as it stands, one line for each element. */
export async function seriousFindings(page) {
  // Evaluated, since the pages' content security policy allows no added script.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() =>
    window.axe.run({ iframes: false, resultTypes: ['violations'] }),
  );
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
    );
}
