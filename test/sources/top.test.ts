import { describe, expect, test } from 'vitest';
import { retryRound, runRound } from '../../src/rounds/collect/round.js';
import { previewTopic } from '../../src/rounds/preview.js';
import { spellTyped } from '../../src/sources/client/spelling.js';
import { defineEngine, EngineError, type PageRequest, type ResultPage } from '../../src/sources/engine.js';
import { readTopic } from '../../src/workspace/topic-file.js';
import { page as html, send, serve } from '../support/server.js';
import { TERM, corpus, indexOf, simulatedEngine } from '../support/simulated-search.mjs';
import { site, watching } from '../support/site.js';

/** Thirty pages, and an engine that ranks those whose numbers are in `ranking`, four to a result page. */
async function ranked(settings: object, query = 'bees') {
  const web = await site(Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`/${n}`, `bees number${n}`])));
  const state = {
    ranking: [...web.urls.keys()],
    asked: [] as PageRequest[],
    reply: (page: ResultPage, _n: number): ResultPage => page,
  };
  const engine = defineEngine({
    type: 'mine',
    summary: 'A ranking',
    url: web.origin,
    limits: { pageSize: 4, requestsPerSecond: 1000 },
    profile: () => ({ index: 'mine', scope: 'web' }),
    async page(request) {
      const results = state.ranking.slice(request.offset, request.offset + 4).map((n) => ({ url: web.urls[n]! }));
      return state.reply({ results }, state.asked.push(request));
    },
  });
  const space = watching([], { query, sources: [{ type: 'mine', ...settings }] }, { engines: [engine] });
  const round = async (label: string) => (await runRound(space.workspace, 't', { label })).searches[0]!;
  const listed = async () => (await space.rows('retrievals')).map(({ url }) => web.urls.indexOf(String(url)));
  return Object.assign(state, space, { web, round, listed });
}

describe('reading the top', () => {
  test('sends the query as it was typed, and stops at the last result wanted', async () => {
    const study = await ranked({ top: 6 }, 'bees OR "wild  bees" -wasps');
    expect(await study.round('a')).toMatchObject({ finished: true, requests: 2 });
    expect(study.asked.map(({ query }) => query)).toEqual(Array(2).fill('bees OR "wild bees" -wasps'));
    expect(await study.listed()).toEqual([0, 1, 2, 3, 4, 5]);
  });

  test('only a minus is respelled, and not within a phrase or a word', () => {
    const limits = { requestsPerSecond: 1, not: 'NOT ' };
    expect(spellTyped(limits, 'e-mail "a -b" (-c OR d) -"e f"').query).toBe('e-mail "a -b" (NOT c OR d) NOT "e f"');
  });

  test('an empty page that was a passing fault is not the end', async () => {
    const study = await ranked({ top: 8 });
    study.reply = (page, n) => (n === 2 ? { results: [] } : page);
    await study.round('a');
    expect(await study.listed()).toHaveLength(8);
  });

  test('a list that is shorter than the top is finished, whether it ends in nothing or in a repeat', async () => {
    const study = await ranked({ top: 20 });
    study.ranking = [0, 1, 2, 3, 4];
    expect(await study.round('a')).toMatchObject({ finished: true });
    study.reply = (page) => (page.results.length > 0 ? page : { results: [{ url: study.web.urls[4]! }] });
    expect(await study.round('b')).toMatchObject({ finished: true, requests: 3 });
    expect(await study.rows('top')).toMatchObject([{ pages: 5 }, { pages: 5, turnover: 0, rankOverlap: 1 }]);
  });

  test('an engine that has gone silent leaves no list, and a retry pays for no page twice', async () => {
    const study = await ranked({ top: 12 });
    study.reply = (page, n) => (n > 1 ? { results: [] } : page);
    expect(await study.round('a')).toMatchObject({ finished: false, problem: expect.stringContaining('no results') });
    expect(await study.rows('top')).toEqual([]);
    Object.assign(study, { reply: (page: ResultPage) => page, asked: [] });
    await retryRound(study.workspace, 't');
    expect(study.asked.map(({ page }) => page)).toEqual([1, 2]);
    expect(await study.rows('top')).toMatchObject([{ pages: 12 }]);
  });

  test('a preview takes one request, and knows what a round takes', async () => {
    const { workspace } = await ranked({ top: 10 });
    const [preview] = await previewTopic(workspace, readTopic(workspace, 't'));
    expect(preview).toMatchObject({ requests: 1, round: { requests: 3 }, sample: 'top' });
  });
});

test('turnover, stays and dead results are counted over finished lists, and nothing is forgotten', async () => {
  const study = await ranked({ top: 4 });
  await study.round('a');
  study.reply = () => {
    throw new EngineError('quota', 'spent');
  };
  await study.round('failed');
  Object.assign(study, { reply: (page: ResultPage) => page, ranking: [0, 4, 5, 1] });
  Object.assign(study.web.pages, { '/4': 404, '/5': 'wasps' });
  await study.round('b');

  expect(await study.rows('top')).toMatchObject([
    { round: 'a', pages: 4, turnover: null },
    { round: 'b', pages: 4, entered: 2, turnover: 0.5, exited: 2, dead: 1, offTopic: 1, fellInRank: 0, leftIndex: 0 },
  ]);
  const stays = (await study.rows('top-stays')).map(({ from, to, exit }) => [from, to, exit ?? 'stays'].join(' '));
  expect(stays).toEqual(['a b stays', 'a b stays', 'a a unknown', 'a a unknown', 'b b stays', 'b b stays']);
  expect((await study.rows('coverage')).map(({ status }) => status)).not.toContain('forgotten');
});

test.each([
  [{ probes: true }, { exited: 5, fellInRank: 3, leftIndex: 2 }],
  [
    { probes: true, budget: 2 },
    { exited: 5, fellInRank: 0, leftIndex: 0 },
  ],
  [{}, { exited: 5, fellInRank: 0, leftIndex: 0 }],
])('with %j, the pages that left the list are told apart as %j', async (settings, expected) => {
  const documents = corpus({ sites: 3, longest: 120 }).grow(40);
  const web = await serve((request, response) => {
    const words = documents.find(({ url }) => url === web.origin + request.url)?.words;
    send(response, words ? 200 : 404, words ? html(words.slice(0, 6).join(' '), words.slice(6).join(' ')) : '');
  });
  documents.forEach((document, n) => Object.assign(document, { url: `${web.origin}/${n}`, rank: n }));
  const engine = simulatedEngine({ pageSize: 10 });
  const source = { type: 'simulated', top: 20, requestsPerSecond: 1000, ...settings };
  const space = watching([], { query: TERM, sources: [source] }, { engines: [engine] });
  engine.search = indexOf(documents);
  await runRound(space.workspace, 't', { label: 'a' });

  for (const document of documents.slice(2, 5)) document.rank += 100;
  engine.search = indexOf(documents.slice(2));
  const warnings = [];
  const onProgress = (event) => event.kind === 'warning' && warnings.push(event.message);
  expect((await runRound(space.workspace, 't', { label: 'b', onProgress })).finished).toBe(true);
  expect(warnings).toEqual('budget' in settings ? [expect.stringContaining('The probes stopped')] : []);

  expect((await space.rows('top')).at(-1)).toMatchObject({ pages: 20, ...expected });
  const statuses = (await space.rows('coverage')).filter(({ round }) => round === 'b').map(({ status }) => status);
  expect(statuses).toEqual(Array(20).fill('retrieved'));
});
