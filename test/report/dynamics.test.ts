import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { View } from '../../src/analysis/study.js';
import { HOUR } from '../../src/system/duration.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { reportStudy } from '../../src/report/report-study.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { writeRounds, type RoundSketch, type Seen } from '../support/archive.js';
import { poisson, prose, seeded } from '../support/chance.js';
import { cli } from '../support/cli.js';
import { crawling, linking } from '../support/crawl.js';

/** A news site, read every `hours`, whose pages are edited mostly by day, and of which some die and are replaced. */
function news(count: number, hours: number): RoundSketch[] {
  const random = seeded(1);
  const pages = Array.from({ length: 24 }, (_, name) => ({ name, text: prose(60, random), at: -500 * random() }));
  return Array.from({ length: count }, (_, t) => {
    const timeAt = (hour: number) => new Date(Date.UTC(2024, 0, 1) + hour * HOUR);
    const urls: Record<string, Seen> = {};
    for (const [place, page] of pages.entries()) {
      const busy = hours > 1 ? 0.04 * place : (t % 24) / 100;
      if (poisson(busy, random) > 0)
        Object.assign(page, { text: page.text + prose(9, random), at: (t - random()) * hours });
      if (hours > 1 && place < 20 && random() < 0.2) {
        urls[`http://a.test/${page.name}`] = { outcome: 'inaccessible' };
        page.name += 100;
      }
      const lastModified = timeAt(page.at).toUTCString();
      urls[`http://a.test/${page.name}`] = { text: page.text, links: [`/${page.text.length}`], lastModified };
    }
    return { label: `r${t}`, date: timeAt(t * hours).toISOString(), urls };
  });
}

function reportOn(rounds: RoundSketch[], view?: View) {
  const space = cli();
  space.topic('t', { sources: [] });
  writeRounds(join(space.dir, 'archive', 't'), rounds);
  return withStudy(workspaceAt(space.dir), 't', (open) => reportStudy(open, view));
}

async function chartsOf(report: Awaited<ReturnType<typeof reportOn>>) {
  const files = [...(await report.figures())].filter(({ name }) => name.endsWith('.svg'));
  for (const { content } of files) expect(content).not.toMatch(/NaN|undefined/);
  return files.map(({ name }) => name.slice(0, -4));
}

test('one round gives ages, and no other dynamics', async () => {
  const ids = (await reportOn(news(1, 168))).content.sections.map(({ id }) => id);
  expect(ids.filter((id) => ['lifespans', 'renewal', 'change', 'rhythm'].includes(id))).toEqual(['rhythm']);
});

test('weekly rounds give survival, turnover, change and currency, and nothing by the hour', async () => {
  const report = await reportOn(news(8, 168));
  const charts = await chartsOf(report);
  const expected = ['kaplan-meier', 'traces', 'turnover', 'degree', 'frequency', 'updates', 'currency', 'ages'];
  expect(charts).toEqual(expect.arrayContaining(expected));
  expect(charts).not.toContain('activity');
});

test('the updates of a busy study wait for --dynamics, which adds the models of its days', async () => {
  const rounds = news(8 * 24 + 1, 1);
  expect(await (await reportOn(rounds)).write('text')).toContain('--dynamics');
  const whole = await reportOn(rounds, { dynamics: true });
  expect(await whole.write('text')).not.toContain('--dynamics');
  expect(await chartsOf(whole)).toEqual(expect.arrayContaining(['activity', 'days', 'predictability']));
});

test('a crawl adds its depths and its misses', async () => {
  const web = await crawling({ '/a': 'bees' });
  for (const [t, links] of [['/a'], [], ['/a']].entries()) {
    web.pages['/'] = linking(...links);
    await web.crawl(`r${t}`);
  }
  const report = await withStudy(web.workspace, 't', reportStudy);
  expect(await chartsOf(report)).toEqual(expect.arrayContaining(['depths', 'reliability']));
  expect((await report.write('text')).replace(/\s+/g, ' ')).toContain('1 time, a page was missing');
});
