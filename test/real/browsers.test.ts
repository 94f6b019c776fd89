import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { TREES, explore, longStudy, otherScripts, spaceWith } from '../support/report.js';
import { BROWSERS, launchChromium } from './support/browsers.js';

const pagesOf = (pdf: Buffer) =>
  execFileSync('pdftotext', ['-layout', '-', '-'], { input: pdf }).toString().normalize('NFKC').split('\f');

/** Where a text node's first and last characters stand, in an expression for the page. */
const endsOf = (element: string) => `((node) => [0, node.length - 1].map((at) => {
  const range = document.createRange();
  range.setStart(node, at);
  range.setEnd(node, at + 1);
  return range.getBoundingClientRect().x;
}))(${element}.firstChild)`;

describe.each(Object.entries(BROWSERS))('in %s', (_, openTab) => {
  test('after Back the form, the heading and the list agree, and the heading is printed', async () => {
    const { url } = await explore(spaceWith(longStudy(TREES.slice(0, 2), 20)));
    const tab = await openTab();
    const shown = () =>
      tab.value(
        `['[name=source]', 'h1 small', '#count'].map((each) => document.querySelector(each)).map((each) => each.value ?? each.textContent)`,
      );
    await tab.goto(`${url}/pages?source=birch&status=forgotten&round=2021-06`);
    const before = await shown();
    await tab.filter('source', 'alder');
    await tab.back();
    expect(await shown()).toEqual(before);
    expect(before.slice(0, 2)).toEqual(['birch', 'round 2021-06, source birch, status forgotten']);
    expect(pagesOf(await tab.pdf())[0]).toContain('source birch, status forgotten');
  });

  test('a long Hebrew title keeps its beginning, and each paragraph of a diff has its own direction', async () => {
    const { url } = await explore(spaceWith(otherScripts()));
    const tab = await openTab();
    await tab.goto(`${url}/pages`);
    const [first, last] = await tab.value(endsOf(`document.querySelector('.cut a')`));
    const [left, right] = await tab.value(
      `((box) => [box.left, box.right])(document.querySelector('.cut').getBoundingClientRect())`,
    );
    expect([first > left && first < right, last < left]).toEqual([true, true]);
    expect(await tab.value('document.body.textContent')).not.toContain('\ufffd');

    await tab.goto(`${url}/urls/1/diff`);
    const directions = await tab.value(
      `[...document.querySelectorAll('.diff p')].map((p) => getComputedStyle(p).direction)`,
    );
    expect(directions).toEqual(['ltr', 'rtl', 'ltr', 'rtl']);
  });

  test('in print, the charts of ten sources are never on a page without their caption and legend', async () => {
    const { url } = await explore(spaceWith(longStudy(TREES, 20)));
    const tab = await openTab();
    await tab.goto(url);
    const pages = pagesOf(await tab.pdf());
    const withCharts = pages.filter((page) =>
      /^ *(alder|cedar|fir|larch|oak) +(birch|elm|hazel|maple|pine) *$/m.test(page),
    );
    expect(withCharts).toHaveLength(2);
    for (const page of withCharts) expect(page).toMatch(/by its status at each engine.*\n\s*Retrieved/);
    const withFirstResults = pages.filter((page) => /^ *(alder|cedar|fir|larch|oak): \d+ in /m.test(page));
    for (const page of withFirstResults) expect(page).toMatch(/each engine returned first.*\n\s*Retrieved/);
    expect(withFirstResults).toHaveLength(2);
  });
});

test('the report of 60 rounds has a few tab stops for each figure, and no page overflows', async () => {
  const { url } = await explore(spaceWith(longStudy()));
  const page = await (await launchChromium()).newPage({ viewport: { width: 1100, height: 900 } });
  await page.goto(url);
  const stops = await page.evaluate(
    `[...document.querySelectorAll('a[href], summary, [tabindex]')].filter((each) => each.tabIndex >= 0 && each.checkVisibility()).length`,
  );
  expect(stops).toBeLessThan(4 * (await page.locator('figure').count()));

  await page.goto(`${url}/urls/1`);
  expect(await page.locator('.timeline').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});
