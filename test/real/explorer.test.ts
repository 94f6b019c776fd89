import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { MARKUP, everyClass, explore, spaceWith } from '../support/report.js';
import { launchChromium } from './support/browsers.js';

const MARKED_URL = "http://marked.org/'onclick=alert(1)/?q=&lt;i&gt;&amp;%3Cb%3E";

function markedUp() {
  const rounds = everyClass();
  rounds.forEach((round, t) => {
    const text = `${MARKUP} The bees are ${t < 2 ? 'asleep' : 'swarming'}.`;
    // The only page of its type, so that its bar leads to it alone.
    round.urls[MARKED_URL] = { type: 'xml', title: MARKUP, text, sources: ['a'] };
  });
  return spaceWith(rounds, { query: 'bees', description: MARKUP });
}

/** A tab that notes every complaint, dialog and request. */
async function browse(width: number) {
  const browser = await launchChromium();
  const page = await browser.newPage({ viewport: { width, height: 900 } });
  const [troubles, requests] = [[] as string[], [] as string[]];
  page.on('console', (message) => troubles.push(message.text()));
  page.on('pageerror', (error) => troubles.push(error.message));
  page.on('dialog', (dialog) => void (troubles.push(dialog.message()), dialog.dismiss()));
  page.on('request', (request) => requests.push(request.url()));
  const overflow = () => page.evaluate('document.documentElement.scrollWidth - innerWidth');
  return { page, troubles, requests, overflow };
}

test.each([1100, 360])("a chart's number leads to a URL's diff, %i pixels wide", async (width) => {
  const { url } = await explore(markedUp());
  const { page, troubles, requests, overflow } = await browse(width);
  await page.goto(url);
  expect(await overflow()).toBe(0);

  await page.locator('#figure-growth .chart:visible a', { hasText: '2023, XML: 1' }).click();
  await page.waitForURL(/\/pages\?/);
  expect([await page.locator('#count').textContent(), await overflow()]).toEqual(['1 page', 0]);

  await page.getByRole('searchbox').fill('swarming');
  await page.getByRole('button', { name: 'Filter' }).click();
  await page.waitForURL(/text=swarming/);
  await page.getByRole('link', { name: MARKUP }).click();
  await page.waitForURL(/\/urls\//);
  expect([await page.locator('.address').textContent(), await overflow()]).toEqual([MARKED_URL, 0]);

  await page.getByRole('link', { name: 'changed', exact: true }).click();
  await page.waitForURL(/\/diff\?/);
  expect(await page.locator('.diff').textContent()).toContain(MARKUP);
  expect([await page.locator('.diff del').textContent(), await page.locator('.diff ins').textContent()]).toEqual([
    'asleep',
    'swarming',
  ]);
  expect([await overflow(), troubles, requests.filter((each) => !each.startsWith(new URL(url).origin))]).toEqual([
    0,
    [],
    [],
  ]);
});

test('the saved report is styled and asks for nothing, and each figure is a sound SVG file', async () => {
  const space = markedUp();
  await space.ok('report', 't', '--out', 'report.html', '--figures', 'figures');
  const { page, troubles, requests } = await browse(1100);
  const fileUrl = (name: string) => pathToFileURL(join(space.dir, name)).href;
  await page.goto(fileUrl('report.html'));
  expect(await page.locator('#figure-growth .chart:visible').count()).toBe(1);
  expect([troubles, requests]).toEqual([[], [fileUrl('report.html')]]);

  for (const figure of await page.locator('[id^=figure-]').evaluateAll((all) => all.map(({ id }) => id.slice(7)))) {
    await page.goto(fileUrl(`figures/${figure}.svg`));
    expect(await page.evaluate('[document.documentElement.localName, document.querySelector("parsererror")]')).toEqual([
      'svg',
      null,
    ]);
  }
});
