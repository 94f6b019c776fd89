import { expect, test } from 'vitest';
import { krippendorffAlpha } from '../../../src/analysis/measures/coding/alpha.js';
import { drawSample } from '../../../src/publish/sample.js';
import { reportStudy } from '../../../src/report/report-study.js';
import { csvOf } from '../../../src/sheets/writers/csv.js';
import { withStudy } from '../../../src/workspace/open-study.js';
import { writeRounds } from '../../support/archive.js';
import { beesWorkspace } from '../../support/exchange.js';

test("alpha is that of Krippendorff's worked example, with four coders and missing values", () => {
  const units = ['111', '2232', '3333', '3333', '2222', '1234', '4444', '1121', '2222', '555', '11', '3'];
  expect(krippendorffAlpha(units.map((unit) => unit.split('')))).toBeCloseTo(0.743, 3);
  expect(krippendorffAlpha([['a', 'a']])).toBeNull();
});

const at = (n: number) => `http://s${n % 7}.example/${n}`;

/** Pages from number `pdfsFrom` on are PDFs. */
function topicOf(count: number, pdfsFrom = count) {
  const space = beesWorkspace();
  const pages = Array.from({ length: count }, (_, n) => [at(n), { type: n < pdfsFrom ? 'html' : 'pdf' }]);
  writeRounds(space.archive, [{ label: '2024', urls: Object.fromEntries(pages) }]);
  const report = () => withStudy(space.workspace, 'bees', (open) => reportStudy(open));
  return { ...space, report };
}

test("neither coder's code or exclusion wins, and the report says so", async () => {
  const space = topicOf(4);
  space.write(
    'topics/bees.judgements-ana.csv',
    `url,code\n${at(0)},blog\n${at(1)},blog\n${at(2)},exclude\n${at(3)},exclude`,
  );
  space.write(
    'topics/bees.judgements-ben.csv',
    `url,code\n${at(0)},Blog\n${at(1)},news\n${at(2)},news\n${at(3)},exclude`,
  );
  expect(await space.lines('codes', 'code trel')).toEqual(['2', 'blog 1', 'news 0']);
  expect(await space.lines('disagreements', 'url coders')).toEqual([
    `${at(1)} ana: blog; ben: news`,
    `${at(2)} ana: exclude; ben: news`,
  ]);
  expect((await space.rows('agreement'))[0]).toEqual({ code: null, coded: 4, agreed: 2, alpha: expect.closeTo(1 / 3) });
  expect((await space.report()).json.findings.join()).toContain(
    'The coders agree in 2 of 4 shared cases (Krippendorff\'s alpha 0.33). 2 disagreements are not settled, 1 of them on "exclude"',
  );

  space.write('topics/bees.judgements-agreed.csv', `url,code\n${at(1)},news\n${at(2)},exclude`);
  expect(await space.lines('codes', 'code trel')).toEqual(['0', 'blog 1', 'news 1']);
  expect((await space.rows('agreement'))[0]).toMatchObject({ agreed: 2 });
  expect((await space.report()).json.findings.join()).not.toContain('not settled');
});

test('a page that one coder kept is listed if another excluded its site', async () => {
  const space = topicOf(2);
  space.write('topics/bees.judgements.csv', `url,site,code,coder\n,s0.example,exclude,ana\n${at(0)},,blog,ben`);
  expect(await space.lines('disagreements', 'coders counted')).toEqual([
    'ben: blog; ana: exclude all of s0.example exclude',
  ]);
});

async function codeSample(space: ReturnType<typeof topicOf>, seed: string, codeOf: (url: string) => string) {
  const rows = await withStudy(space.workspace, 'bees', (open) => {
    const all = open.study({ withoutJudgements: true });
    const sample = drawSample(all, open.topic, { size: 60, seed, outcome: 'match', stratify: 'type' });
    return [...(sample.rows(all) as Iterable<any>)];
  });
  space.write('topics/bees.judgements.csv', csvOf(rows.map((row) => ({ ...row, code: codeOf(row.url) }))));
  return rows;
}

const numberOf = (url: string) => Number(url.replace(/.*\//, ''));

test('a stratified sample draws as many of each kind, and its estimates weigh them by their size', async () => {
  const space = topicOf(400, 360);
  const rows = await codeSample(space, '1', (url) => (numberOf(url) < 360 ? 'blog' : 'paper'));
  expect(rows.filter(({ stratum }) => stratum === 'pdf')).toHaveLength(30);
  expect(await space.rows('code-estimates')).toMatchObject([
    { code: 'blog', pages: 30, coded: 60, share: expect.closeTo(0.9), estimatedPages: 360, drawn: true },
    { code: 'paper', share: expect.closeTo(0.1) },
  ]);
  expect((await space.report()).json.findings.join()).toMatch(/is "blog": about 90.0% .* of the 400 matching/);

  await codeSample(space, '1', (url) => (numberOf(url) < 360 ? '' : 'paper'));
  expect(await space.rows('code-estimates')).toMatchObject([{ low: expect.closeTo(0.1, 1), high: expect.closeTo(1) }]);
});

test('the intervals hold the true share', async () => {
  const space = topicOf(400, 360);
  let held = 0;
  for (let seed = 0; seed < 40; seed++) {
    await codeSample(space, `${seed}`, (url) => (numberOf(url) % 5 === 0 ? 'blog' : 'other'));
    const { low, high } = (await space.rows('code-estimates')).find(({ code }) => code === 'blog') as any;
    held += Number(low <= 0.2 && high >= 0.2 && high - low < 0.4);
  }
  expect(held).toBeGreaterThanOrEqual(36);
});
