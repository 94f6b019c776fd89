// Studies of webs with known causes: noise is seldom claimed, real events are found, and intervals cover the truth.
// TRIALS=400 gives rates that are exact enough to quote, and prints them.
import { describe, expect, test } from 'vitest';
import type { Finding } from '../../src/analysis/findings/claim.js';
import { engineChange } from '../../src/analysis/findings/engine-change.js';
import { engineDifference } from '../../src/analysis/findings/engine-difference.js';
import { growth } from '../../src/analysis/findings/growth.js';
import { size } from '../../src/analysis/findings/size.js';
import { Scan } from '../../src/analysis/scan.js';
import { seeded } from '../support/chance.js';
import { simulate, steady, type EngineRule, type Random, type World } from '../support/worlds.js';

const TRIALS = Number(process.env.TRIALS ?? 30);
const CLAIMS = [growth, engineChange, engineDifference, size];

type Check = (findings: readonly Finding[], sizes: readonly number[]) => boolean;

const never =
  (name: string): Check =>
  (findings) =>
    !findings.some(({ claim }) => claim === name);

const covers =
  (name: string, truthOf: (sizes: readonly number[]) => number): Check =>
  (findings, sizes) =>
    findings.some(({ claim, low, high }) => claim === name && low! <= truthOf(sizes) && truthOf(sizes) <= high!);

/** The change is found, in its direction, and no other is claimed. */
const only =
  (source: string, round: string, sign: number): Check =>
  (findings) => {
    const changes = findings.filter(({ claim }) => claim === 'engine-change');
    return (
      changes.map((row) => `${row.source} ${row.round} ${Math.sign(row.estimate!)}`).join() ===
      `${source} ${round} ${sign}`
    );
  };

const noChange = never('engine-change');
const noDifference = never('engine-difference');
const growthCovers = covers('growth', (sizes) => sizes.at(-1)! / sizes[0]!);
const sizeCovers = covers('size', (sizes) => sizes.at(-1)!);
const QUIET = { noChange, noDifference, growthCovers };

const all: EngineRule = () => true;
const late: EngineRule = (_, page, t) => t === 0 || page.born < t;
const each = (names: string, make: (name: string) => EngineRule) =>
  Object.fromEntries(names.split('').map((name) => [name, make(name)]));
const purging =
  (rule: EngineRule, round: number, share: number, random: Random): EngineRule =>
  (held, page, t) =>
    rule(held, page, t) && (t !== round || random() >= share);
const bySite = (random: Random) => each('abc', (siteKey) => steady(random, { siteKey }));

const WORLDS: Record<string, [(random: Random) => World, Record<string, Check>]> = {
  'equal engines that lose whole sites': [(random) => ({ engines: bySite(random) }), { ...QUIET, sizeCovers }],
  'the same on twelve sites, one of them huge': [(random) => ({ sites: 12, skew: 3, engines: bySite(random) }), QUIET],
  'the same over twelve rounds': [
    (random) => ({ pages: 300, days: Array.from({ length: 12 }, (_, t) => 30 * t), engines: bySite(random) }),
    QUIET,
  ],
  'a large study of an engine whose rate wobbles from round to round': [
    (random) => {
      const rates = Array.from({ length: 16 }, () => 0.05 + 0.1 * random());
      const a: EngineRule = (held, page, t) => steady(random, { forgets: rates[t] })(held, page, t);
      return { pages: 2000, births: 0, deaths: 0, days: rates.map((_, t) => 30 * t), engines: { a } };
    },
    { noChange },
  ],
  'a frozen web, found little by little': [
    (random) => ({ births: 0, deaths: 0, engines: each('ab', () => () => random() < 0.4) }),
    { ...QUIET, sizeCovers },
  ],
  'engines that favour famous pages': [
    (random) => ({ pages: 1500, engines: each('ab', () => (_, page) => random() < page.fame) }),
    QUIET,
  ],
  'an engine that is always late, and never takes some pages': [
    () => ({ births: 0.5, engines: { all, late: (held, page, t) => late(held, page, t) && page.fame > 0.3 } }),
    { noChange, growthCovers },
  ],
  'a gap of four years between two rounds': [
    (random) => ({
      days: [0, 365, 730, 2190, 2555],
      engines: each('ab', () => (held, page, t) => steady(random, { forgets: t === 3 ? 0.34 : 0.1 })(held, page, t)),
    }),
    QUIET,
  ],
  'walls in one round, and a search cut short in another': [
    (random) => ({
      walled: (t) => (t === 4 ? 0.4 : 0),
      read: (engine, t) => (engine === 'a' && t === 2 ? 0.2 : 1),
      engines: each('ab', () => steady(random)),
    }),
    { ...QUIET, sizeCovers },
  ],
  'a late engine that purges a fifth': [
    (random) => ({ births: 0.5, engines: { all, late: purging(late, 4, 0.2, random) } }),
    { found: only('late', 'r4', -1), growthCovers },
  ],
  'a purge in the middle': [
    (random) => ({ engines: { a: purging(steady(random), 2, 0.35, random), b: steady(random) } }),
    { found: only('a', 'r2', -1), growthCovers },
  ],
  'two purges in ten rounds': [
    (random) => ({
      days: Array.from({ length: 10 }, (_, t) => 30 * t),
      engines: { a: purging(purging(steady(random), 3, 0.35, random), 7, 0.35, random) },
    }),
    {
      found: (findings) =>
        findings
          .flatMap(({ claim, round }) => (claim === 'engine-change' ? round! : []))
          .sort((a, b) => a.localeCompare(b))
          .join() === 'r3,r7',
    },
  ],
  'a purge at the only engine, in the last of three rounds': [
    (random) => ({ days: [0, 365, 730], engines: { a: purging(steady(random), 2, 0.35, random) } }),
    { found: only('a', 'r2', -1), growthCovers },
  ],
  'a purge at a loose engine, of whose absent pages only a sample was probed': [
    (random) => ({
      engines: { a: purging(steady(random), 2, 0.4, random), b: steady(random) },
      search: () => ({
        exhaustive: false,
        measured: { behaviours: [], unknownGone: { estimate: 1, low: 0.9, high: 1 } },
      }),
    }),
    { found: only('a', 'r2', -1) },
  ],
  'a purge at the only engine, with too few rounds to tell': [
    (random) => ({ days: [0, 365], engines: { a: purging(steady(random), 1, 0.35, random) } }),
    { growthCovers },
  ],
  'an engine that takes up most of what it lacked': [
    (random) => ({
      engines: { all, a: (held, page, t) => steady(random)(held, page, t) || (t === 3 && !held && random() < 0.6) },
    }),
    { found: only('a', 'r3', 1), growthCovers },
  ],
  'one engine that forgets four times as fast': [
    (random) => ({ engines: { a: steady(random, { forgets: 0.05 }), b: steady(random, { forgets: 0.2 }) } }),
    { noChange, named: (findings) => findings.some(({ source, other }) => source === 'b' && other === 'a') },
  ],
  'engines of unequal reach': [
    (random) => ({
      pages: 2000,
      sites: 200,
      days: [0],
      engines: { a: () => random() < 0.8, b: () => random() < 0.2, c: () => random() < 0.1 },
    }),
    { sizeCovers },
  ],
  'engines that take or leave whole sites': [
    () => ({ pages: 1000, sites: 100, days: [0], engines: each('abc', (name) => (_, page) => page.luck(name) < 0.5) }),
    { sizeCovers },
  ],
  'an engine that has nearly everything, and a small one': [
    (random) => ({ pages: 1000, days: [0], engines: { a: () => random() < 0.98, b: () => random() < 0.05 } }),
    { sizeCovers },
  ],
};

describe.each(Object.entries(WORLDS))('%s', (name, [draw, checks]) => {
  test(Object.keys(checks).join(', '), async () => {
    const random = seeded(Number(process.env.SEED ?? 1));
    const trials: Parameters<Check>[] = [];
    while (trials.length < TRIALS) {
      const { study, sizes } = simulate(random, draw(random));
      const needs = CLAIMS.flatMap((claim) => claim.needs);
      const scan = new Scan(study, needs);
      trials.push([(await Promise.all(CLAIMS.map(async (claim) => claim.find(scan)))).flat(), sizes]);
    }
    // What is right 95% of the time falls three standard errors short about once in 300 seeds.
    const least = 0.95 - 3 * Math.sqrt((0.95 * 0.05) / TRIALS);
    for (const [what, holds] of Object.entries(checks)) {
      const rate = trials.filter((trial) => holds(...trial)).length / TRIALS;
      if (process.env.TRIALS) console.log(`${rate.toFixed(3)} ${name}: ${what}`);
      expect.soft(rate, what).toBeGreaterThanOrEqual(least);
    }
  });
});
