// Intervals and claims about loss, over many simulated studies whose truth is known.
import { expect, test } from 'vitest';
import { halfLife } from '../../../../src/analysis/findings/half-life.js';
import { loss } from '../../../../src/analysis/findings/loss.js';
import { Scan } from '../../../../src/analysis/scan.js';
import { rowsOf, studyOf } from '../../../support/archive.js';
import { seeded } from '../../../support/chance.js';
import { simulate, type World } from '../../../support/worlds.js';

const TRIALS = 100;
/** A rule that is right 95% of the time falls below this about once in 200 runs. */
const ENOUGH = 89;

const studies = (world: Omit<World, 'engines'>, count = TRIALS) =>
  Array.from({ length: count }, (_, n) => simulate(seeded(n + 1), { engines: { a: () => true }, ...world }).study);
const found = async (claim, study) => (await claim.find(new Scan(study, claim.needs)))[0];
const covers = (interval, truth: number) => interval?.low <= truth && truth <= interval?.high;

test.each([60, 15])('the band covers the true curve when %d sites may die whole', async (sites) => {
  const covered = [0, 0, 0];
  for (const study of studies({ pages: 400, sites, births: 0, deaths: 0.3, bySite: true, days: [0, 365, 730, 1095] })) {
    const all = (await rowsOf(study, 'survival')).filter(({ cohort }) => cohort === null);
    // Where few sites are left there is no band, which claims nothing.
    for (const year of [0, 1, 2])
      covered[year]! += Number(all[year]?.low === null || covers(all[year], 0.7 ** (year + 1)));
  }
  expect(Math.min(...covered)).toBeGreaterThanOrEqual(ENOUGH);
});

test('a half-life of 330 days is bracketed by yearly rounds, and estimated by monthly ones', async () => {
  const deathsIn = (days: number) => 1 - 0.5 ** (days / 330);
  const monthly = Array.from({ length: 25 }, (_, t) => Math.round(t * 30.4));
  const [yearly] = studies({ pages: 1000, sites: 100, deaths: deathsIn(365), bySite: true }, 1);
  expect(await found(halfLife, yearly)).toMatchObject({ estimate: null, low: 0, high: 730 });
  const [study] = studies({ pages: 2000, births: 0, deaths: deathsIn(30.4), days: monthly }, 1);
  const finding = await found(halfLife, study);
  expect(finding.estimate / 330).toBeCloseTo(1, 0.8);
  expect(covers(finding, 330)).toBe(true);
});

test('no half-life rests on the few pages of an early pilot', async () => {
  const pages = (count: number, name: string, dead = 0) =>
    Object.fromEntries(
      Array.from(
        { length: count },
        (_, i) => [`http://${name}${i}.test/`, { outcome: i < dead ? 'inaccessible' : 'match' }] as const,
      ),
    );
  const study = studyOf([
    { label: '2020', urls: pages(15, 'pilot') },
    { label: '2023', urls: { ...pages(15, 'pilot', 14), ...pages(300, 'main') } },
    { label: '2024', urls: { ...pages(15, 'pilot', 14), ...pages(300, 'main', 9) } },
  ]);
  expect((await rowsOf(study, 'survival')).find(({ survival }) => Number(survival) < 0.5)).toMatchObject({
    atRisk: 15,
    low: null,
  });
  expect(await found(halfLife, study)).toBeUndefined();
});

test.each([
  ['an old, shrinking', { births: 0, days: [0, 365, 730, 1095, 1460, 1825] }],
  ['a young, growing', { births: 1, days: [0, 365, 730] }],
])('a fifth dying each year is the loss of %s topic', async (_, world) => {
  let covered = 0;
  for (const study of studies({ pages: 300, deaths: 0.2, bySite: true, ...world })) {
    covered += Number(covers(await found(loss, study), 0.2));
  }
  expect(covered).toBeGreaterThanOrEqual(ENOUGH);
});

test('pages behind walls widen the interval of loss, and leave its estimate alone', async () => {
  const [study] = studies({ pages: 2000, births: 0, deaths: 0.1, days: [0, 365], walled: (t) => t / 2 }, 1);
  const near = (value: number) => expect.closeTo(value, 1);
  expect(await found(loss, study)).toMatchObject({ estimate: near(0.1), low: near(0.04), high: near(0.57) });
});
