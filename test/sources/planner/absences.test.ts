import { expect, test } from 'vitest';
import { scenario, urlsOf } from '../../support/search.js';

const HOUR = 3_600_000;

test('an engine that loses nearly everything is believed only when it does so again later', async () => {
  const { study, documents, index, round } = scenario({ size: 150 });
  await round();
  index(documents.slice(0, 10));
  expect((await round()).problem).toContain('only 10 of the 150');
  expect((await study.retry()).finished).toBe(false);
  await study.clock.sleep(HOUR);
  expect((await study.retry()).finished).toBe(true);
});

test('a working engine may drop the only pages of a small topic', async () => {
  const { web, index, round } = scenario({ size: 3 });
  await round();
  index(web.grow(20).map((document) => ({ ...document, words: ['information'] })));
  expect(await round()).toMatchObject({ finished: true, returned: new Set() });
});

test('a retry does not take a fault that is still there for the truth, and finishes once it is gone', async () => {
  const { engine, study, documents, round } = scenario();
  await round();
  engine.filter = (hits) => (engine.requests < 15 ? hits : hits.filter(({ url }) => /[02468]\.\w+$/.test(url)));
  expect((await round()).finished).toBe(false);
  expect((await study.retry()).finished).toBe(false);
  engine.filter = (hits) => hits;
  expect(await study.retry()).toMatchObject({ finished: true, returned: urlsOf(documents) });
});

test('a fault that lasts is measured against the last good round, and not against itself', async () => {
  const { engine, round } = scenario();
  await round();
  engine.filter = (hits) => hits.slice(0, Math.ceil(hits.length / 2));
  expect([(await round()).finished, (await round()).finished]).toEqual([false, false]);
});

test('probes find the pages that a sweep passes over', async () => {
  const { engine, documents, round } = scenario({ size: 100, source: { probes: true } });
  await round();
  const shy = urlsOf(documents.slice(0, 7));
  engine.filter = (hits, { query }) => (query.includes('"') ? hits : hits.filter(({ url }) => !shy.has(url)));
  expect(await round()).toMatchObject({ finished: true, returned: urlsOf(documents) });
});

test('probes settle absences that an unfinished search leaves in doubt', async () => {
  const { study, documents, index, round, sourceWith } = scenario({
    size: 150,
    engine: { limits: { not: undefined } },
  });
  await round();
  index(documents.slice(5));
  const result = await study.round({ through: sourceWith({ probes: true, cap: 100 }) });
  expect(result).toMatchObject({
    finished: false,
    returned: urlsOf(documents.slice(5)),
    settled: urlsOf(documents.slice(0, 5)),
  });
});

test('probes settle nothing once the engine has stopped working', async () => {
  const { engine, study, round, sourceWith } = scenario({ size: 150, engine: { limits: { not: undefined } } });
  await round();
  engine.requests = 0;
  engine.filter = (hits) => (engine.requests > 20 ? [] : hits);
  const { finished, settled } = await study.round({ through: sourceWith({ probes: true, cap: 100 }) });
  expect({ finished, settled }).toEqual({ finished: false, settled: new Set() });
});

test('the noise floor is the share of URLs that only one of two answers has', async () => {
  const steady = scenario({ size: 100, source: { noiseFloor: true } });
  const { noiseFloor, requests } = await steady.round();
  expect(noiseFloor).toBe(0);

  const { engine, round } = scenario({ size: 100, source: { noiseFloor: true } });
  engine.filter = (hits) => (engine.requests > requests - 5 ? hits.slice(0, 90) : hits);
  expect(await round()).toMatchObject({ finished: true, noiseFloor: 0.1 });
});

test('answers that lack a part of the engine are kept but prove nothing, unless they are whole when asked again', async () => {
  const { engine, documents, round } = scenario();
  engine.reply = (page) => ({ ...page, partial: 'one: CAPTCHA' });
  expect(await round()).toMatchObject({
    finished: false,
    problem: expect.stringContaining('CAPTCHA'),
    returned: urlsOf(documents),
  });
  engine.reply = (page) => ({ ...page, partial: engine.requests === 12 ? 'one: timeout' : undefined });
  expect((await round()).finished).toBe(true);
});

test('probes that the budget cut short go on where they stopped', async () => {
  const { study, documents, index, round, sourceWith } = scenario({ size: 100 });
  await round();
  index(documents.slice(30));
  const cut = await study.round({ through: sourceWith({ probes: true, budget: 25 }) });
  expect({ finished: cut.finished, some: cut.settled.size > 5 }).toEqual({ finished: false, some: true });
  const { finished, settled, chunks } = await study.retry({ through: sourceWith({ probes: true }) });
  expect({ finished, settled: settled.size }).toEqual({ finished: true, settled: 30 });
  expect(chunks.filter(({ purpose, requests }) => purpose === 'probe' && requests > 0).length).toBeLessThan(33);
});
