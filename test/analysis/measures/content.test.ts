import { expect, test } from 'vitest';
import { rowsOf, studyOf, type RoundSketch, type Seen } from '../../support/archive.js';
import { spaceWith } from '../../support/report.js';

const ENGLISH = 'The bees are flying over the garden, and they will come back to the hive in the evening.';
const GERMAN = 'Die Bienen fliegen über den Garten und kommen am Abend wieder in ihren Stock zurück, sagt der Imker.';

/** A seeded source of made-up words, of which the first are the commonest. */
function babble(seed: number) {
  const random = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const word = () => `w${Math.floor(400 * random() ** 2)}x`.replace(/\d/g, (digit) => 'abcdefghij'[Number(digit)]!);
  return { words: (count: number) => Array.from({ length: count }, word).join(' ') };
}

function round(label: string, sites: number, seenAt: (site: number, page: number) => Seen, pages = 3): RoundSketch {
  const urls = Array.from({ length: sites * pages }, (_, n) => {
    const [site, page] = [Math.floor(n / pages), n % pages];
    return [`http://s${site}.example/${page}`, seenAt(site, page)];
  });
  return { label, searches: { e: true }, urls: Object.fromEntries(urls) };
}

const clearIn = async (rounds: RoundSketch[]) =>
  (await rowsOf(studyOf(rounds), 'terms')).filter(({ clear }) => clear).map((row) => `${row.comparison} ${row.term}`);

test('finds the terms that rose and fell on many sites, and none that one large site or a menu brought', async () => {
  const { words } = babble(1);
  const first = round('2020', 40, (site) => ({ text: `bees ${words(30)} ${site < 32 ? 'skep' : ''}` }));
  const last = round('2025', 40, (site) => ({
    text: `Newsletter signup\nbees ${words(30)} ${site < 32 ? 'Varroa' : ''}`,
  }));
  for (let n = 0; n < 500; n++) last.urls[`http://spam.example/${n}`] = { text: `bees casino ${words(30)}` };
  const { report } = spaceWith([first, last], { query: 'bees' });
  const made = await report();
  const { json } = made;
  const terms = json.tables.terms!;
  expect(terms.filter(({ clear }) => clear)).toMatchObject([
    { comparison: 'rising', term: 'varroa', sites: 32, ofSites: 41, otherShare: 0 },
    { comparison: 'falling', term: 'skep', share: 0.8 },
  ]);
  expect(terms.filter(({ term }) => ['casino', 'newsletter', 'bees'].includes(term as string))).toEqual([]);
  expect(json.findings).toContainEqual(expect.stringContaining('The term "skep" fell from 80.0% to 0%'));
  expect(await made.write('text')).toMatch(/Rising +varroa/);
});

test('finds what marks the lost and the forgotten pages', async () => {
  const { words } = babble(2);
  const first = round('2020', 40, (_, page) => ({
    text: `${words(30)} ${['agenda', 'thesis', ''][page]}`,
    sources: ['e'],
  }));
  const last = round('2025', 40, (site, page) => ({
    ...first.urls[`http://s${site}.example/${page}`],
    outcome: page === 0 ? 'inaccessible' : 'match',
    sources: page === 2 ? ['e'] : [],
  }));
  expect(await clearIn([first, last])).toEqual(expect.arrayContaining(['lost agenda', 'forgotten thesis']));
});

test('calls no term clear where only chance is at work, even for a small group', async () => {
  const found = [];
  for (let seed = 1; seed <= 12; seed++) {
    const { words } = babble(seed);
    const first = round('2020', 90, () => ({ text: words(40) }), 1);
    const last = round(
      '2025',
      90,
      (site) => (site < 6 + 2 * seed ? { outcome: 'inaccessible' } : { text: words(40) }),
      1,
    );
    found.push(...(await clearIn([first, last])));
  }
  expect(found).toEqual([]);
});

test('counts languages by site, and splits Japanese into words', async () => {
  const japanese = '蜜蜂は花の蜜を集めて巣に帰ります。養蜂の仕事は春に始まります。';
  const text = (site: number, page: number) => `${[ENGLISH, GERMAN, japanese, japanese][site]} ${page}`;
  const only = round('2020', 4, (site, page) => ({ text: text(site, page), type: 'text' }));
  for (let n = 3; n < 50; n++) only.urls[`http://s0.example/${n}`] = { text: text(0, n), type: 'text' };
  const study = studyOf([only]);
  const shares = (await rowsOf(study, 'languages')).map(({ language, share }) => [language, share]);
  expect(Object.fromEntries(shares)).toEqual({ ja: 0.5, en: 0.25, de: 0.25 });
  expect((await rowsOf(study, 'terms')).map(({ term }) => term)).toContain('養蜂');
});

test('a large study is read in a sample, and a menu still makes no term', async () => {
  const { words } = babble(3);
  const study = studyOf([round('2020', 400, () => ({ text: `Newsletter signup\n${words(30)} pollen` }), 8)]);
  const rows = await rowsOf(study, 'terms');
  expect(rows[0]).toMatchObject({ term: 'pollen', sites: 300, ofSites: 300 });
  expect(rows.map(({ term }) => term)).not.toContain('newsletter');
});
