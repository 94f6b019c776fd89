import { expect, test } from 'vitest';
import { EngineError } from '../../../src/sources/engine.js';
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

test('probes find the pages that every list leaves out, and the engine is then known to be loose', async () => {
  const { engine, documents, index, round } = scenario({ size: 100 });
  await round();
  index(documents.slice(5));
  const hidden = urlsOf(documents.slice(5, 9));
  engine.filter = (hits, { query }) => (query.includes('"') ? hits : hits.filter(({ url }) => !hidden.has(url)));
  expect(await round()).toMatchObject({
    finished: true,
    exhaustive: false,
    returned: urlsOf(documents.slice(5)),
    absent: urlsOf(documents.slice(0, 5)),
    measured: { behaviours: ['omits-results'], probes: { absent: 9, probed: 9, found: 4 } },
  });
});

test('at an exact engine a random sample speaks for all absent pages, unless "probes" asks for each', async () => {
  for (const [probes, probed] of [
    [false, 150],
    [true, 400],
  ]) {
    const { documents, index, round } = scenario({ size: 1000, source: { probes }, corpus: { longest: 120 } });
    await round();
    index(documents.slice(400));
    const { exhaustive, absent, measured } = await round();
    expect({ exhaustive, absent }).toEqual({ exhaustive: true, absent: urlsOf(documents.slice(0, 400)) });
    expect(measured.probes).toEqual({ former: 1000, absent: 400, probed, found: 0, gone: 400 });
  }
});

test.each([{ or: 'bare' }, { or: undefined }])(
  'probes settle nothing once the engine stops working (%o)',
  async (limits) => {
    const { engine, documents, round } = scenario({ size: 300, engine: { limits } });
    await round();
    const hidden = urlsOf(documents.slice(0, 60));
    let probes = 0;
    engine.filter = (hits, { query }) => {
      if (!query.includes('"')) return hits.filter(({ url }) => !hidden.has(url));
      return (probes += 1) > 3 ? [] : hits;
    };
    expect(await round()).toMatchObject({ finished: false, absent: new Set() });
  },
);

test('an engine that cannot find its own pages by their words forgets none, unless it counts its results', async () => {
  for (const totals of [undefined, (total) => ({ total, exact: true })]) {
    const { engine, documents, index, round } = scenario({ size: 100, engine: { totals } });
    engine.filter = (hits, { query }) => (query.includes('"') ? [] : hits);
    await round();
    index(documents.slice(10));
    const { finished, absent } = await round();
    expect({ finished, absent: absent.size }).toEqual(
      totals ? { finished: true, absent: 10 } : { finished: false, absent: 0 },
    );
  }
});

test('a page whose title has changed since the engine read it is found by other words', async () => {
  const { engine, study, documents, round } = scenario({ size: 180 });
  const hidden = urlsOf(documents.slice(0, 30));
  await round();
  const retitled = documents.map((it, i) =>
    i % 8
      ? it
      : {
          ...it,
          words: 'a b c d e f'
            .split(' ')
            .map((c) => `new${c}${i}`)
            .concat(it.words.slice(6)),
        },
  );
  study.publish(retitled);
  engine.filter = (hits, { query }) => (query.includes('"') ? hits : hits.filter(({ url }) => !hidden.has(url)));
  expect((await round()).absent).toEqual(new Set());
});

test('pages that only another source has found are probed too where the engine is loose', async () => {
  const { web, engine, study, documents, round } = scenario({ size: 150 });
  const elsewhere = web.grow(40);
  const hidden = documents.slice(0, 10);
  study.publish(elsewhere);
  study.learnOf([...elsewhere, ...hidden]);
  engine.filter = (hits, { query }) => (query.includes('"') ? hits : hits.filter((hit) => !hidden.includes(hit)));
  expect(await round()).toMatchObject({ exhaustive: false, returned: urlsOf(documents), absent: urlsOf(elsewhere) });
});

test('probes that the budget cut short give an estimate, and go on where they stopped', async () => {
  const { study, documents, index, round, sourceWith } = scenario({ size: 150, engine: { limits: { or: undefined } } });
  await round();
  index(documents.slice(30));
  const cut = await study.round({ through: sourceWith({ budget: 40 }) });
  expect(cut).toMatchObject({ finished: false, problem: expect.stringContaining('budget') });
  expect(cut.settled.size).toBeGreaterThan(5);
  expect(cut.measured.unknownGone.high).toBeGreaterThan(0.95);
  const { exhaustive, absent, chunks } = await study.retry({ through: sourceWith() });
  expect({ exhaustive, absent }).toEqual({ exhaustive: true, absent: urlsOf(documents.slice(0, 30)) });
  expect(chunks.filter(({ purpose }) => purpose === 'probe').length).toBeLessThan(55);
});

test('an engine that loses pages during a first round is not taken for exact', async () => {
  const { engine, round } = scenario({ size: 150 });
  engine.filter = (hits) => (engine.requests < 8 ? hits : hits.filter((_, rank) => rank % 3 > 0));
  expect((await round()).exhaustive).toBe(false);
});

test('budget is kept back for probes even if no earlier search was finished', async () => {
  const { engine, study, documents, index, round, sourceWith } = scenario({ size: 1500, corpus: { longest: 120 } });
  engine.reply = (page) => {
    if (engine.requests > 30) throw new EngineError('quota', 'spent');
    return page;
  };
  await round();
  engine.reply = (page) => page;
  index(documents.filter((_, n) => n % 10 > 0));
  const { measured } = await study.round({ through: sourceWith({ budget: 40 }) });
  expect(measured.probes.probed).toBeGreaterThan(50);
});
