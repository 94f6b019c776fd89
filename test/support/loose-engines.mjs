// Ways in which a simulated engine can be loose, and two rounds in which it drops a tenth of its pages.
// It is plain JavaScript because bench/loose-engines.mjs uses it too.
import { hash } from 'node:crypto';
import { TERM, corpus, indexOf, simulatedEngine, simulatedStudy } from './simulated-search.mjs';

/** A number from 0 to 1 that depends only on the text. */
const fixedChance = (text) => parseInt(hash('md5', text).slice(0, 8), 16) / 2 ** 32;

// Each takes the true hits of a query and gives those that the engine shows.
const omitsForEachQuery =
  (share) =>
  (hits, { query }) =>
    hits.filter(({ url }) => fixedChance(url + query) >= share);
const omitsAtRandom =
  (share) =>
  (hits, { next }) =>
    hits.filter(() => next() >= share);
const endsAt =
  (shortest, longest) =>
  (hits, { query }) =>
    hits.slice(0, shortest + fixedChance(query) * (longest - shortest));

const reorders =
  (places) =>
  (hits, { next }) => {
    const ranks = new Map(hits.map((hit, rank) => [hit, rank + places * next()]));
    return hits.toSorted((a, b) => ranks.get(a) - ranks.get(b));
  };

const pads =
  (count) =>
  (hits, { query, nearMisses }) => {
    const start = Math.floor(fixedChance(query) * (nearMisses.length - count));
    return [...hits, ...nearMisses.slice(start, start + count)];
  };

/** When it runs out of results, it goes on with those of the topic alone. */
const dropsWordsToFill = (hits, { search }) => [...new Set([...hits, ...search(TERM)])];

const excludesOnlyFromTop =
  (count) =>
  (hits, { query, search }) => {
    if (!query.includes(' -')) return hits;
    const top = new Set(search(query.replace(/ -\S+/g, '')).slice(0, count));
    return hits.filter((hit) => top.has(hit));
  };

const limitsHosts =
  (most) =>
  (hits, { query }) => {
    if (query.includes(' site:')) return hits;
    const counts = {};
    const hostOf = ({ url }) => url.split('/')[2];
    return hits.filter((hit) => (counts[hostOf(hit)] = (counts[hostOf(hit)] ?? 0) + 1) <= most);
  };

/** Some pages show only when they are asked for by a phrase. */
const hidesFromLists =
  (share) =>
  (hits, { query }) =>
    query.includes('"') ? hits : hits.filter(({ url }) => fixedChance(url) >= share);

const keepsAlternatives = (count) => (query) => query.split(' OR ').slice(0, count).join(' OR ');
const SOME_LOSS = omitsForEachQuery(0.03);

export const LOOSE_ENGINES = {
  'is exact': {},
  'loses 3% of each query': { habits: [SOME_LOSS] },
  'loses 3% of each request': { habits: [omitsAtRandom(0.03)] },
  'loses 12% of each query': { habits: [omitsForEachQuery(0.12)] },
  'loses 12% of each request': { habits: [omitsAtRandom(0.12)] },
  'reorders by 6 places': { habits: [reorders(6)] },
  'reorders by 25 places': { habits: [reorders(25)] },
  'ends lists at 120 to 200': { habits: [endsAt(120, 200)] },
  'ends lists at 50 to 150': { habits: [endsAt(50, 150)] },
  'pads lists with 40 near misses': { habits: [pads(40)] },
  'pads lists to the cap': { habits: [pads(200)] },
  'drops words to fill lists': { habits: [dropsWordsToFill] },
  'excludes only from its top 400': { habits: [excludesOnlyFromTop(400)] },
  'shows 10 of a host': { habits: [limitsHosts(10)] },
  'shows 2 of a host': { habits: [limitsHosts(2)] },
  'excludes nothing': { engine: { limits: { not: undefined } } },
  'loses, reorders and pads': { habits: [SOME_LOSS, reorders(6), pads(40)] },
  'has six habits at once': {
    habits: [excludesOnlyFromTop(400), omitsAtRandom(0.03), limitsHosts(10), reorders(6), endsAt(120, 200), pads(40)],
  },
  'loses 3%, with no flag at the end': { habits: [SOME_LOSS], engine: { pageSize: 10, cap: 100, flagsEnd: false } },
  'loses 3%, over 600 sites': { habits: [SOME_LOSS], sites: 600 },
  'loses 3%, and has no OR': { habits: [SOME_LOSS], engine: { limits: { or: undefined } } },
  'loses 3%, and reads OR as a space': { habits: [SOME_LOSS], rewrite: (query) => query.replaceAll(' OR ', ' ') },
  'loses 3%, and reads one alternative': { habits: [SOME_LOSS], rewrite: keepsAlternatives(1) },
  'loses 3%, and reads five alternatives': { habits: [SOME_LOSS], rewrite: keepsAlternatives(5) },
  'loses 3%, and reads twelve alternatives': { habits: [SOME_LOSS], rewrite: keepsAlternatives(12) },
  'loses 3%, and ignores what has OR': {
    habits: [SOME_LOSS],
    rewrite: (query) => (query.includes(' OR ') ? TERM : query),
  },
  'loses 3%, and gives nothing if an alternative fails': {
    habits: [SOME_LOSS, (hits, { query }) => (hits.length < query.split(' OR ').length - 3 ? [] : hits)],
  },
  'hides 4% from every list': { habits: [hidesFromLists(0.04)] },
  'has a budget for half': { budget: 40 },
  'loses 3%, with a budget for half': { habits: [SOME_LOSS], budget: 40 },
};

/** A round that is stopped after every so many requests, and resumed. */
async function interruptedRound(study, engine, stopEvery) {
  let stop = new AbortController();
  engine.reply = (page) => {
    if (engine.requests % stopEvery === 0) stop.abort();
    return page;
  };
  const unlessStopped = (error) => (stop.signal.aborted ? undefined : Promise.reject(error));
  let result = await study.round({ signal: stop.signal }).catch(unlessStopped);
  while (!result) {
    stop = new AbortController();
    result = await study.retry({ signal: stop.signal }).catch(unlessStopped);
  }
  return result;
}

/** The engine holds `size` pages, and then drops a tenth of them. */
export async function twoRounds(behaviour, { seed = 1, size = 1200, stopEvery = Infinity, createSource, parseQuery }) {
  const { habits = [], rewrite = (query) => query, sites = 60, budget = 1000 } = behaviour;
  const web = corpus({ seed, sites, longest: 400 });
  const pages = web.grow(size);
  const nearMisses = web
    .grow(size / 2)
    .map((page) => ({ ...page, words: page.words.filter((word) => word !== TERM), isNearMiss: true }));
  const kept = pages.filter(() => web.next() < 0.9);

  const engine = Object.assign(simulatedEngine(behaviour.engine), { rewrite });
  engine.filter = (hits, request) => {
    const situation = { query: rewrite(request.query), search: engine.search, next: web.next, nearMisses };
    return habits.reduce((shown, habit) => habit(shown, situation), hits);
  };
  const source = createSource({ type: 'simulated', budget }, { dir: '.', engines: [engine] });
  const study = simulatedStudy(source, parseQuery(TERM));
  study.publish([...pages, ...nearMisses]);

  const rounds = [];
  for (const held of [pages, kept]) {
    engine.search = indexOf(held);
    const result = await interruptedRound(study, engine, stopEvery);
    rounds.push({ ...result, trueReach: held.filter(({ url }) => result.returned.has(url)).length / held.length });
  }
  const [first, second] = rounds;
  const isKept = new Set(kept.map(({ url }) => url));
  const former = pages.map(({ url }) => url).filter((url) => first.returned.has(url));
  const forgotten = former.filter((url) => second.absent.has(url));
  return {
    rounds,
    former: former.length,
    dropped: former.filter((url) => !isKept.has(url)).length,
    forgotten: forgotten.length,
    falselyForgotten: forgotten.filter((url) => isKept.has(url)).length,
    unknown: former.filter((url) => !second.returned.has(url)).length - forgotten.length,
  };
}
