import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'cheerio';
import { expect, test } from 'vitest';
import { Timeline } from '../../src/report/charts/timeline.js';
import { rowsOf, studyOf } from '../support/archive.js';
import { cli } from '../support/cli.js';
import { MARKUP, everyClass, spaceWith } from '../support/report.js';
import { drawn, times } from '../support/rounds.js';

const squeezed = (text: string) => text.replace(/ +/g, ' ');

test("the terminal report prints the paper's tables, and each engine's counts", async () => {
  const text = squeezed((await spaceWith(everyClass()).ok('report', 't')).stdout);
  expect(text).toContain('Round Total (% of all) HTML or text PDF Unknown');
  expect(text).toContain('2021 29 (67.4%) 28 1 0\n');
  expect(text).toContain('Whole period 43 42 1\n');
  expect(text).toContain(
    '2020 (total 36) trel (never lapsed) 28 24 24\n intermittent 0 3 3\n inaccessible/disappeared 8 5 5\n term not in document 0 2 2',
  );
  expect(text).toContain(' 2022 † 15 44.1–100% 0–6 0 0–6 0 0 0–13');
  expect(text).toMatch(/Lists and crawls\n[^]*\nl 2020 1 /);
});

test('the JSON report keeps its shape, and holds the tables as export writes them', async () => {
  const space = spaceWith(everyClass(), { query: 'bees' });
  const { tables, findings, ...rest } = JSON.parse((await space.ok('report', 't', '--format', 'json')).stdout);
  expect(rest).toEqual({
    format: 1,
    version: expect.any(String),
    topic: { name: 't', description: null, query: 'bees', match: 'words' },
    // A release may add options.
    view: expect.objectContaining({
      by: 'page',
      unknownAs: null,
      types: null,
      sites: null,
      codes: null,
      withoutJudgements: false,
      beforeRejudging: null,
      from: null,
      asOf: null,
      fillGaps: 0,
      timeZone: 'UTC',
      minorEdit: 0.01,
      exact: false,
      dynamics: false,
    }),
    rounds: ['2020', '2021', '2022', '2023'].map((label) => ({
      label,
      date: `${label}-01-01T00:00:00.000Z`,
      origin: 'collected',
    })),
    openRound: null,
    digest: expect.stringMatching(/^sha256:[\da-f]{64}$/),
    judgements: null,
  });
  expect(findings.length).toBeGreaterThan(3);
  const study = studyOf(everyClass());
  const promised = 'growth totals cohorts reasons discovery searches drift source-cohorts overlap size domains';
  for (const name of promised.split(' ')) expect(tables[name], name).toEqual(await rowsOf(study, name));
});

test('every flag that changes the numbers is on record in the JSON and in the methods', async () => {
  const space = spaceWith(everyClass());
  const flags = '--as-of 2022 --fill-gaps 1 --time-zone Europe/Rome --minor-edit 0.2 --exact --no-judgements'.split(
    ' ',
  );
  const { view } = JSON.parse((await space.ok('report', 't', '--format', 'json', ...flags)).stdout);
  expect(view).toMatchObject({
    asOf: '2022',
    fillGaps: 1,
    timeZone: 'Europe/Rome',
    minorEdit: 0.2,
    exact: true,
    withoutJudgements: true,
  });
  const { stdout } = await space.ok('report', 't', '--format', 'md', ...flags);
  expect(stdout).toContain(
    '**View:** judgements left out; as it stood in 2022; gaps of up to 1 round filled in traces; hours and weekdays ' +
      'in Europe/Rome; updates counted as minor up to an edit distance of 0.2; no texts sampled',
  );
});

test('the report says what the judgements did, and the digest of the facts stays', async () => {
  const space = spaceWith(everyClass());
  const { digest } = (await space.report()).json;
  space.write('topics/t.judgements.csv', 'url,code\nhttp://watched.org/,exclude\nhttp://elsewhere.org/,exclude\n');
  const text = await (await space.report()).write('text', { width: 400 });
  expect(text).toContain('1 of 2 applied: 1 page excluded, 0 verdicts corrected');
  expect(text).toContain(digest);
});

test('the HTML report has every chart with its numbers, and needs nothing else', async () => {
  const page = await (await spaceWith(everyClass()).report()).write('html');
  const $ = load(page);
  for (const id of [
    'growth',
    'survival',
    'reasons',
    'coverage',
    'drift',
    'statuses',
    'first-results',
    'overlap',
    'domains',
  ]) {
    expect($(`#figure-${id} .chart svg`).length, id).toBeGreaterThan(0);
    expect($(`#figure-${id} details tbody tr`).length, id).toBeGreaterThan(0);
  }
  expect($('script, img, iframe, [style]').length).toBe(0);
  expect(
    $('[href]')
      .toArray()
      .filter(({ attribs }) => !/^(#|data:)/.test(attribs.href ?? '')),
  ).toEqual([]);
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
});

test('markup in a label, a source or a description stays text in every format', async () => {
  const label = `${MARKUP}|\x1b[31m`;
  const urls = { 'http://p.org/': { sources: [MARKUP, '=b'] } };
  const rounds = [label, 'later'].map((name, t) => ({
    label: name,
    date: `202${t}`,
    searches: { [MARKUP]: true, '=b': true },
    urls,
  }));
  const report = await spaceWith(rounds, { description: `# ${MARKUP} [a](http://p.org/)` }).report();
  const figures = [...(await report.figures())];
  for (const content of [
    await report.write('html'),
    await report.write('md'),
    ...figures.filter(({ name }) => name.endsWith('.svg')).map((file) => file.content),
  ]) {
    expect(content).not.toMatch(/<img|\x1b/);
  }
  expect(await report.write('md')).toContain('\\# &lt;img');
  expect(await report.write('text')).not.toContain('\x1b');
  expect(figures.find(({ name }) => name === 'coverage.csv')?.content).toContain("\n'=b,");
});

test('--figures writes each chart with its numbers, and Markdown shows them', async () => {
  const space = spaceWith(everyClass());
  const noBrowser = cli(space.dir, { TOPICTRAIL_CHROMIUM: 'none' });
  const { stderr } = await noBrowser.ok('report', 't', '--out', 'paper.md', '--figures', 'my figures');
  expect(stderr).toContain('For PNG files too, install Chromium');
  const read = (name: string) => readFileSync(join(space.dir, name), 'utf8');
  const names = readdirSync(join(space.dir, 'my figures'));
  expect(names.filter((name) => name.endsWith('.csv')).length).toBe(names.length / 2);
  expect(read('paper.md')).toContain('](my%20figures/growth.svg)');
  expect(read('my figures/growth.svg')).toMatch(/^<svg xmlns=.*HTML or text/);
  expect(read('my figures/survival.csv')).toContain('2020,2023,36,27,2,0.7941176470588235,0.75,');
});

test.each([
  [['--from', '1999'], 'There is no round "1999"'],
  [['--format', 'docx'], 'Allowed choices'],
  [['--figures', 'topics/t.json'], 'is not a folder'],
  [['--out', 'nowhere/r.html'], 'There is no folder nowhere'],
])('report %j is refused', async (flags, message) => {
  const { code, stderr } = await spaceWith(everyClass()).run('report', 't', ...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test('after 120 rounds, the terminal report still fits a screen', async () => {
  const each = (word: (t: number) => string) => Array.from({ length: 120 }, (_, t) => word(t)).join(' ');
  const lines = Object.fromEntries(
    Array.from({ length: 12 }, (_, n) => [`p${n}`, each((t) => (t < 10 * n ? '_' : 'ab'))]),
  );
  const text = await (
    await spaceWith(
      drawn(
        each(() => 'ab'),
        { ...lines, ...times(2, 'q', 'a -') },
      ),
    ).report()
  ).write('text');
  expect(text.split('\n').filter((line) => line.length > 100)).toEqual([]);
  expect(text).toContain('of 120 rounds are shown');
  expect(text).toMatch(/^2020 \(total 3\)[^]*^up to 2040 \(total 2\)[^]*^2130 \(total 1\)/m);
});

test('rounds stand at their dates, with a gap where some are missing, and never on one another', () => {
  const timeline = new Timeline(
    ['1998', '1999', '2002', '2003', '2004'].map((label) => ({ label, date: Date.parse(label) })),
  );
  expect(timeline.at('2002')).toBe(Date.parse('2002'));
  expect([timeline.adjoins('1998', '1999'), timeline.adjoins('1999', '2002')]).toEqual([true, false]);
  const sameDay = new Timeline(['a', 'b'].map((label) => ({ label, date: 0 })));
  expect(sameDay.bar('a').x2).toBeLessThan(sameDay.bar('b').x1);
});

test("a large study's digest, which another thread makes, is that of the rounds in view", async () => {
  const rounds = drawn(Array.from({ length: 110 }, () => 'a').join(' '), times(500, 'p', 'a'));
  const { stdout } = await spaceWith(rounds).ok('report', 't', '--format', 'json', '--as-of', '2125');
  expect(JSON.parse(stdout).digest).toBe(studyOf(rounds, { asOf: '2125' }).digest());
});
