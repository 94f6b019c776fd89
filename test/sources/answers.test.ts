import { describe, expect, test } from 'vitest';
import { retryRound, runRound } from '../../src/rounds/collect/round.js';
import { createSource, describeSources, sourceSchema } from '../../src/sources/catalog.js';
import { ANSWER_VENDORS, KEY, answerServer, type Said } from '../support/answer-vendors.js';
import { simulatedStudy } from '../support/simulated-search.mjs';
import { site, watching } from '../support/site.js';

type Type = keyof typeof ANSWER_VENDORS;

async function asking(type: Type, say: (question: string, n: number) => Said, settings = {}) {
  const engine = await answerServer(type, say);
  const space = watching([], { sources: [{ ...engine.source, ...settings }] }, { env: engine.env });
  const round = async (label: string) => (await runRound(space.workspace, 't', { label })).searches[0]!;
  return { ...space, engine, round };
}

test('every answer engine is under this contract', () => {
  const types = describeSources().flatMap(({ type, needsQuestions }) => (needsQuestions ? type : []));
  expect([...types, 'serpapi']).toEqual(Object.keys(ANSWER_VENDORS));
});

describe.each(Object.keys(ANSWER_VENDORS) as Type[])('%s', (type) => {
  const isOverview = type === 'serpapi';

  test('records what was said, consulted and cited, and nothing from an answer that is no evidence', async () => {
    const { urls } = await site({ '/a': 'bees', '/b': 'wasps', '/c': 'bees', '/never': 'bees' });
    const [a, b, c, never] = urls as [string, string, string, string];
    const said: Said[] = [
      { consulted: [a, b, c], cited: [`${b}?utm_source=chat`, a, b] },
      { consulted: [never], cited: [never], failed: true },
      {},
      { consulted: [never], cited: [never], brokeOff: true },
    ];
    const study = await asking(type, (_, n) => said[n - 1] ?? { consulted: [a], cited: [a] }, { repeats: 5 });
    expect(await study.round('r')).toMatchObject({ finished: true });

    const answers = await study.rows('answers');
    expect(answers.map(({ outcome }) => outcome).join(' ')).toBe(
      'searched failed not-searched failed searched searched searched',
    );
    expect(answers[0]).toMatchObject({ question: 'Why?', text: expect.stringContaining('They fly.'), cited: 2 });
    if (!isOverview) expect(answers[0]).toMatchObject({ model: 'model-1', queries: 'wild bees', tokens: 100 });
    expect(await study.rows('citations')).toMatchObject([
      { url: a, answers: 4, consulted: 4, cited: 4, outcome: 'match' },
      { url: b, answers: 4, consulted: 1, cited: 1, outcome: 'no-match' },
      ...(isOverview ? [] : [{ url: c, answers: 4, consulted: 1, cited: 0 }]),
    ]);
    expect((await study.rows('observations')).map(({ url }) => url)).not.toContain(never);
  });

  const inMemory = (engine: Awaited<ReturnType<typeof answerServer>>, env = engine.env) =>
    simulatedStudy(createSource({ ...engine.source, repeats: 2 } as any, { dir: '.' }), undefined, { env }).round();
  const cites = () => ({ consulted: ['http://a.example/'], cited: ['http://a.example/'] });

  test('keeps each reply as evidence, without the key, and says what it cost', async () => {
    const { exchanges, requests, cost } = await inMemory(await answerServer(type, cites));
    expect(exchanges).toHaveLength(requests);
    expect(exchanges.map(({ url, request }) => url + Buffer.from(request).toString()).join()).not.toContain('51b0');
    const costs = { openai: 0.02, anthropic: 0.02, perplexity: 0.04, serpapi: 0.1 };
    const plusTokens = type === 'openai' || type === 'anthropic' || undefined;
    expect(cost).toEqual({ amount: costs[type], currency: 'USD', plusTokens });
  });

  test('stops at once when its key is refused', async () => {
    const { variable } = ANSWER_VENDORS[type];
    const result = await inMemory(await answerServer(type, cites), { [variable]: `wrong-${KEY}` });
    expect(result).toMatchObject({ finished: false, requests: 1, problem: expect.stringContaining(variable) });
    expect(result.problem).not.toContain('51b0');
  });

  test('takes a reply of a new shape for no answer', async () => {
    const engine = await answerServer(type, cites);
    engine.override = [200, '{ "choices": [] }'];
    expect(await inMemory(engine)).toMatchObject({
      finished: false,
      problem: expect.stringMatching(/not as documented/),
    });
  });
});

test('searches that keep failing leave it unfinished, and a retry asks only for what is missing', async () => {
  const { urls } = await site({ '/a': 'bees' });
  const settings = { questions: ['Why?', 'How?'], repeats: 4 };
  const study = await asking('anthropic', (question) => ({ consulted: urls, failed: question === 'How?' }), settings);
  expect(await study.round('r')).toMatchObject({ requests: 9, problem: expect.stringMatching(/unavailable.*"How\?"/) });
  study.engine.say = () => ({ consulted: urls });
  expect((await retryRound(study.workspace, 't')).searches).toMatchObject([{ finished: true, requests: 13 }]);
});

test('a short budget is shared among the questions', async () => {
  const study = await asking('openai', () => ({}), { questions: ['Why?', 'How?'], budget: 4 });
  expect(await study.round('r')).toMatchObject({ finished: false, problem: expect.stringContaining('budget') });
  expect(study.engine.questions).toEqual(['Why?', 'How?', 'Why?', 'How?']);
});

test('cited pages are followed, never forgotten, and a new model is marked', async () => {
  const web = await site({ '/stays': 'bees', '/changes': 'bees', '/dies': 'bees', '/new': 'bees' });
  const [old, fresh] = [web.urls.slice(0, 3), web.urls.slice(3)];
  const study = await asking('openai', () => ({ consulted: old, cited: old }), { repeats: 5 });
  await study.round('a');
  Object.assign(web.pages, { '/changes': 'bees, and now honey too', '/dies': 404 });
  study.engine.say = () => ({ consulted: fresh, cited: fresh, model: 'model-2' });
  await study.round('b');

  expect(await study.rows('answer-engines')).toMatchObject([
    { round: 'a', cited: 3, followed: 3, changedSince: 1, goneSince: 1, newModel: false, changed: null },
    { round: 'b', cited: 1, newModel: true, repeatOverlap: 1, roundOverlap: 0, changed: true },
  ]);
  expect(new Set((await study.rows('coverage')).map(({ status }) => status))).toEqual(new Set(['retrieved']));
  expect((await study.rows('findings')).filter(({ claim }) => claim === 'engine-change')).toMatchObject([
    { source: 'chat', round: 'b', estimate: -1, text: expect.stringContaining('also changed, to model-2') },
  ]);
});

test.each([
  [{ type: 'openai', questions: ['Why?'] }, /needs the name of a "model"/],
  [{ type: 'openai', model: 'm' }, /List the "questions"/],
  [{ type: 'openai', model: 'm', questions: ['Why?', 'Why? '] }, /listed twice/],
  [{ type: 'serpapi', questions: ['Why?'], top: 10 }, /either "top" or "questions"/],
  [{ type: 'serpapi', repeats: 3 }, /Only "questions" are repeated/],
  [{ type: 'brave', top: 500 }, /at most 200/],
  [{ type: 'gemini' }, /terms forbid/],
])('%j is refused', (entry, message) => {
  expect(sourceSchema().safeParse(entry).error?.issues[0]?.message).toMatch(message);
});
