// A corpus, an engine and a round's record, all in memory, so that the planner can be tried in a moment.
// It is plain JavaScript because bench/chunking.mjs uses it too.

import { setImmediate } from 'node:timers/promises';

export const TERM = 'beekeeping';

function generator(seed) {
  let state = (seed * 7919 + 104_729) % 2_147_483_647;
  return () => ((state = (state * 48_271) % 2_147_483_647) - 1) / 2_147_483_646;
}

const ALPHABETS = { latin: 'etaoinshrdlucmfwypvb', cyrillic: 'оеаинтсрвлкмдпуязбгч', greek: 'αοετινκπρυμληωδγχθφβ' };

/**
 * Documents of very different lengths, on several subjects and sites. Each language has its own words, a few of them
 * common and most of them rare. Ranking favours some subjects, so the first results are no fair sample.
 * A share of the words may be `inflected` with the ending x.
 */
export function corpus({ seed = 1, sites = 100, languages = ['latin'], longest = 800, inflected = 0 } = {}) {
  const next = generator(seed);
  const skewed = (limit) => Math.floor((limit + 1) ** next()) - 1;
  const vocabularies = languages.map((language) => {
    const words = Array.from({ length: 16_000 });
    return (n) =>
      (words[n] ??= (((n * 7919) % 152_000) + 8000)
        .toString(20)
        .replace(/./g, (digit) => ALPHABETS[language][parseInt(digit, 20)]));
  });
  let made = 0;
  function document() {
    const site = skewed(sites);
    const subject = next() < 0.6 ? site % 10 : skewed(10);
    const vocabulary = vocabularies[site % languages.length];
    const word = () =>
      vocabulary(next() < 0.6 ? skewed(6000) : 6000 + subject * 1000 + skewed(1000)) +
      (inflected && next() < inflected ? 'x' : '');
    const words = Array.from({ length: Math.floor(80 * (longest / 80) ** next()) }, word);
    words[6 + Math.floor(next() * 70)] = TERM;
    const url = `http://site${site}.example/${(made += 1)}.${next() < 0.1 ? 'pdf' : 'html'}`;
    const day = `20${10 + Math.floor(next() * 15)}-0${1 + Math.floor(next() * 9)}-1${Math.floor(next() * 9)}`;
    return { url, words, day, rank: next() * (1 + subject) };
  }
  return { next, grow: (count) => Array.from({ length: count }, document) };
}

/** Boolean retrieval. `stem` makes one term of several words, and `copyOf` gives the engine's own copy of a document. */
export function indexOf(documents, { stem = (word) => word, copyOf = ({ words }) => words } = {}) {
  const ranked = documents.toSorted((a, b) => a.rank - b.rank);
  const postings = new Map();
  ranked.forEach((document, id) => {
    for (const word of copyOf(document)) {
      const term = stem(word);
      const ids = postings.get(term);
      if (!ids) postings.set(term, [id]);
      else if (ids[ids.length - 1] !== id) ids.push(id);
    }
  });
  const sets = new Map();
  function holders(word) {
    if (!sets.has(word)) {
      const set = new Uint8Array(ranked.length);
      for (const id of postings.get(stem(word)) ?? []) set[id] = 1;
      sets.set(word, set);
    }
    return sets.get(word);
  }
  function testOf(token) {
    const [, field, value] = /^[-+]?(?:(site|filetype):)?"?(.*?)"?$/.exec(token);
    if (field === 'site') return (id) => `.${ranked[id].url.split('/')[2]}`.endsWith(`.${value}`);
    if (field === 'filetype') return (id) => ranked[id].url.endsWith(`.${value}`);
    const words = value.split(' ').map(holders);
    if (words.length === 1) return (id) => words[0][id] === 1;
    return (id) => words.every((set) => set[id]) && ` ${ranked[id].words.join(' ')} `.includes(` ${value} `);
  }
  let last = {};
  return (query) => {
    if (last.query === query) return last.hits;
    // As in web engines, OR binds tighter than a space.
    const groups = [];
    const tokens = query.match(/[-+]?"[^"]*"|\S+/g) ?? [];
    tokens.forEach((token, i) => {
      if (token === 'OR') return;
      if (tokens[i - 1] !== 'OR') groups.push([]);
      const test = testOf(token);
      groups.at(-1).push(token[0] === '-' ? (id) => !test(id) : test);
    });
    last = { query, hits: ranked.filter((_, id) => groups.every((tests) => tests.some((test) => test(id)))) };
    return last.hits;
  };
}

/**
 * An adapter that answers from an index. A test makes it misbehave by replacing `rewrite` (the query), `filter` (all
 * of its hits) or `reply` (one page), each of which may look at `requests`.
 */
export function simulatedEngine({ pageSize = 20, cap = 200, flagsEnd = true, repeats = false, totals, limits } = {}) {
  const engine = {
    type: 'simulated',
    summary: 'An engine in memory',
    url: 'http://127.0.0.1',
    limits: {
      pageSize,
      cap,
      requestsPerSecond: 1000,
      maxWords: 50,
      words: 'plus',
      not: '-',
      or: 'bare',
      site: true,
      filetype: true,
      ...limits,
    },
    profile: () => ({ index: 'simulated', scope: 'web' }),
    requests: 0,
    queries: [],
    search: indexOf([]),
    rewrite: (query) => query,
    filter: (hits) => hits,
    reply: (page) => page,
    async page(request) {
      engine.requests += 1;
      engine.queries.push(request.query);
      const { from = '0', to = '9' } = request;
      const all = engine
        .filter(engine.search(engine.rewrite(request.query)), request)
        .filter(({ day }) => day >= from && day <= to);
      const hits = all.slice(0, cap);
      const lastStart = Math.max(0, Math.ceil(hits.length / pageSize) - 1) * pageSize;
      const start = repeats ? Math.min(request.page * pageSize, lastStart) : request.page * pageSize;
      const results = hits.slice(start, start + pageSize).map(({ url, words, day }) => ({
        url,
        title: words.slice(0, 6).join(' '),
        snippet: words.slice(6, 30).join(' '),
        date: day,
      }));
      const more = flagsEnd ? hits.length > start + pageSize : undefined;
      return engine.reply({ results, more, ...totals?.(all.length) }, request);
    },
  };
  return engine;
}

/** One source's record of its rounds, with a clock that runs only when it is slept on. */
export function simulatedStudy(source, query, { download = () => 0, env = {} } = {}) {
  const texts = new Map();
  const rounds = [];
  let lastId = 0;
  let now = Date.UTC(2030, 0, 1);
  /** The downloads that someone waits for. */
  const awaited = [];
  const clock = {
    now: () => now,
    async sleep(ms, signal) {
      // Whatever is ready may end the sleep before any time has passed.
      await setImmediate();
      const end = now + ms;
      awaited.sort((a, b) => b.at - a.at);
      while (!signal?.aborted && awaited.at(-1)?.at <= end) {
        const { at, wake } = awaited.pop();
        now = Math.max(now, at);
        await wake();
      }
      signal?.throwIfAborted();
      now = end;
    },
  };
  /** When each URL's download ends. */
  const ready = new Map();
  const isRead = (url) => ready.get(url) <= now;

  function logOf(round) {
    const copy = (chunks = []) => chunks.map((chunk) => ({ ...chunk, plan: JSON.parse(chunk.plan ?? 'null') }));
    return {
      chunks: () => copy(round.chunks),
      previousChunks: (back = 1) =>
        copy(rounds.filter((other) => other !== round && other.chunks.length > 0).at(-back)?.chunks),
      open({ plan, ...chunk }) {
        // As in an archive, ids go on from round to round. They seed the planner's random draws.
        const id = (lastId += 1);
        round.chunks.push({ ...chunk, id, plan: JSON.stringify(plan), requests: 0, retrievals: [], finished: false });
        return id;
      },
      record(id, { exchange, requests = 0, retrievals = [], counts = true, settles = [], withdraws, state = {} }) {
        const chunk = round.chunks.find((it) => it.id === id);
        Object.assign(chunk, state, {
          requests: chunk.requests + requests,
          plan: JSON.stringify(state.plan) ?? chunk.plan,
        });
        if (withdraws)
          chunk.retrievals = chunk.retrievals.filter(({ rank }) => rank < withdraws.from || rank > withdraws.to);
        chunk.retrievals.push(...retrievals);
        if (exchange) round.exchanges.push(exchange);
        for (const url of settles) round.settled.add(url);
        for (const { url } of counts ? retrievals : []) {
          round.returned.add(url);
          if (!ready.has(url)) ready.set(url, now + download(url));
        }
      },
    };
  }

  /** The time spent waiting for every download, which a round would spend in any case. */
  let idle = 0;
  function waitFor(urls) {
    const end = urls.reduce((last, url) => Math.max(last, ready.get(url) ?? 0), now);
    idle += end - now;
    now = end;
  }
  const words = (url) => (isRead(url) ? texts.get(url)?.words : undefined);
  function outcome(url) {
    if (!words(url)) return 'unknown';
    return texts.get(url).isNearMiss ? 'no-match' : 'match';
  }
  /** The URLs that are known to be absent after a round, of those that it had the chance to return. */
  const isShownAbsent = ({ returned, settled, exhaustive }, url) =>
    !returned.has(url) && (exhaustive || settled.has(url));
  function standingOf(url) {
    const earlier = rounds.slice(0, -1);
    const last = earlier.findLastIndex(({ returned }) => returned.has(url));
    if (last < 0) return 'never';
    return earlier.slice(last).some((round) => isShownAbsent(round, url)) ? 'forgotten' : 'returned';
  }
  const documents = {
    visits: (urls) =>
      urls.map(
        (url) => new Promise((wake) => (isRead(url) ? wake() : awaited.push({ at: ready.get(url) ?? now, wake }))),
      ),
    visited: async (urls) => waitFor(urls),
    text: (url) => words(url)?.join(' '),
    title: (url) => words(url)?.slice(0, 6).join(' '),
    outcome,
    countFormerResults: () =>
      [...ready.keys()].filter((url) => outcome(url) === 'match' && standingOf(url) === 'returned').length,
    otherSearches: async () => {},
    async absent() {
      waitFor([...ready.keys()]);
      const absent = [...ready.keys()].filter((url) => outcome(url) === 'match' && !rounds.at(-1).returned.has(url));
      return absent.map((url) => ({ url, before: standingOf(url) }));
    },
  };

  async function retry({ signal = new AbortController().signal, through = source } = {}) {
    const round = rounds.at(-1);
    const began = now - idle;
    const result = await through.search({ query, log: logOf(round), documents, env, clock, signal });
    round.exhaustive = result.exhaustive;
    const absent = new Set([...ready.keys()].filter((url) => outcome(url) === 'match' && isShownAbsent(round, url)));
    return { ...result, ...round, absent, took: now - idle - began };
  }

  return {
    clock,
    retry,
    /** Puts documents on the simulated Web. One that is not there cannot be downloaded. */
    publish: (published) => published.forEach((document) => texts.set(document.url, document)),
    /** Makes documents known to the study, as if another source had returned them. */
    learnOf: (known) => known.forEach(({ url }) => ready.set(url, now)),
    round(options) {
      now += 365 * 86_400_000;
      rounds.push({ chunks: [], exchanges: [], returned: new Set(), settled: new Set() });
      return retry(options);
    },
  };
}
