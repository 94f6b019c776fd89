import { Study } from '../../src/analysis/study.js';
import type { Facts, Observation } from '../../src/model/facts.js';
import type { Search } from '../../src/model/search.js';
import { DAY } from '../../src/system/duration.js';

export type Random = () => number;

export interface WorldPage {
  readonly site: number;
  readonly born: number;
  /** From 0 to 1, for life. Engines may favour pages with more of it. */
  readonly fame: number;
  /** A number from 0 to 1 that all pages of the site share under this key. */
  luck(key: string): number;
}

/** Whether an engine holds a live page in round `t`, given whether it did in the round before. */
export type EngineRule = (held: boolean | undefined, page: WorldPage, t: number) => boolean;

export interface World {
  pages?: number;
  sites?: number;
  /** With 1 sites are alike in size; with 3 the largest has a quarter of the pages. */
  skew?: number;
  /** The day of each round. */
  days?: number[];
  births?: number;
  deaths?: number;
  /** Whether half of the deaths take a whole site. */
  bySite?: boolean;
  engines: Record<string, EngineRule>;
  /** The share of pages that cannot be judged in a round. */
  walled?: (t: number) => number;
  /** The share of its results that an engine's search read. Less than all leaves it unfinished. */
  read?: (engine: string, t: number) => number;
  /** What is added to the record of a search. */
  search?: (engine: string, t: number) => Partial<Search>;
}

/** An engine that never changes its ways. With a `siteKey`, half of what it forgets goes by whole sites. */
export function steady(random: Random, { coverage = 0.6, forgets = 0.1, siteKey = '' } = {}): EngineRule {
  const takesUp = (forgets * coverage) / (1 - coverage);
  const loses = (page: WorldPage, t: number) =>
    siteKey ? random() < forgets / 2 || page.luck(`${siteKey} ${t}`) < forgets / 2 : random() < forgets;
  return (held, page, t) => {
    if (held === undefined) return random() < coverage;
    return held ? !loses(page, t) : random() < takesUp;
  };
}

/** A study of a web with known causes, held in memory so that hundreds can be drawn, and the web's true sizes. */
export function simulate(random: Random, world: World) {
  const { pages: initial = 500, sites = 60, skew = 1.6, births = 0.25, deaths = 0.2, engines } = world;
  const { days = [0, 365, 730, 1095, 1460], walled = () => 0, read = () => 1 } = world;
  const lots = new Map<string, number>();
  const lotOf = (key: string) => lots.get(key) ?? lots.set(key, random()).get(key)!;
  const pages: (WorldPage & { live: boolean; held: Record<string, boolean>; history: (Observation | undefined)[] })[] =
    [];
  const sizes = days.map((_, t) => {
    const risk = world.bySite ? 1 - Math.sqrt(1 - deaths) : deaths;
    for (const page of pages) page.live &&= random() >= risk && !(world.bySite && page.luck(`death ${t}`) < risk);
    const alive = () => pages.filter(({ live }) => live).length;
    for (let n = t === 0 ? initial : Math.round(alive() * births); n > 0; n -= 1) {
      const site = Math.floor(sites * random() ** skew);
      const luck = (key: string) => lotOf(`${key} ${site}`);
      pages.push({ site, born: t, fame: random(), luck, live: true, held: {}, history: days.map(() => undefined) });
    }
    for (const page of pages) {
      for (const [name, holds] of Object.entries(engines))
        page.held[name] = page.live && holds(page.held[name], page, t);
      const sources = Object.keys(engines).filter((name) => page.held[name] && random() < read(name, t));
      if (sources.length === 0 && !page.history.some(Boolean)) continue;
      const outcome = page.live ? 'match' : 'inaccessible';
      page.history[t] = { outcome: random() < walled(t) ? 'unknown' : outcome, sources };
    }
    return alive();
  });

  const rounds = days.map((day, t) => ({
    id: t + 1,
    label: `r${t}`,
    date: day * DAY,
    origin: 'table',
    topic: {},
    version: '1.0.0',
    searches: Object.keys(engines).map((source) => ({
      source,
      finished: read(source, t) === 1,
      requests: 0,
      profile: { kind: 'engine', vendor: 'imported', index: source, scope: 'web' },
      ...world.search?.(source, t),
    })),
  }));
  const histories = pages.map(({ site, history }, id) => ({ id, url: `http://site${site}.org/${id}`, history }));
  const known: Record<string | symbol, unknown> = { rounds, rejudgings: [], histories: () => histories };
  // The world has no redirects, chunks or texts, so every other question has an empty answer.
  const facts = new Proxy({} as Facts, { get: (_, name) => known[name] ?? (() => []) });
  return { study: new Study(facts, { by: 'url' }), sizes };
}
