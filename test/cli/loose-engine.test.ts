import { expect, test } from 'vitest';
import { LOOPBACK, cli, jsonLines, scratch } from '../support/cli.js';
import { loopbackEngine } from '../support/loopback-engine.js';
import { TERM } from '../support/simulated-search.mjs';
import { KEY } from '../support/vendor-server.js';

const flowed = (text: string) => text.replace(/\s+/g, ' ');

test('an engine that turns loose is measured: in run, drift, the report and history', async () => {
  const engine = await loopbackEngine(100);
  const { documents } = engine;
  const space = cli(scratch(), { BRAVE_API_KEY: KEY });
  space.topic('t', { query: TERM, sources: [engine.source], fetch: LOOPBACK });
  expect((await space.ok('run', 't', '--label', 'one')).stderr).toMatch(/searched to its end.*\n.*reached 100%/);

  const left = new Set(documents.slice(10, 14));
  engine.held = documents.slice(10);
  engine.filter = (hits, query) => (query.includes('"') ? hits : hits.filter((hit) => !left.has(hit)));
  const { stderr } = await space.ok('run', 't', '--label', 'two');
  expect(stderr).not.toContain('to its end');
  expect(flowed(stderr)).toMatch(/It is loose: it left out pages.*It has forgotten 10.0%.* of its 100 former results/);

  const [, drift] = await space.table('t', 'drift');
  expect(drift).toMatchObject({ finished: true, verified: true, forgotten: 10, unknown: 0, reach: 1 });
  expect(drift).toMatchObject({ forgettingEstimate: 0.1, forgettingEstimateHigh: 0.1 });
  expect(drift.forgettingEstimateLow).toBeGreaterThan(0.09);
  expect(flowed((await space.ok('report', 't')).stdout)).toMatch(
    /brave in two.*It is loose.*did not return 14 former results that still match. Probes found 4. It forgot 10.0%/,
  );

  const { url } = documents[0];
  expect(flowed((await space.ok('history', 't', url)).stdout)).toMatch(
    /brave forgotten absent brave last returned it in one, at rank \d+ for: \+beekeeping \d probes? did not find it: \+beekeeping ".*returned 90 other URLs of that site/,
  );
  const [, { absences }] = jsonLines((await space.ok('history', 't', url, '--json')).stdout);
  expect(absences).toMatchObject([{ source: 'brave', last: { round: 'one', query: '+beekeeping' }, othersOfSite: 90 }]);
});

test('a loose engine is probed for the pages that a slower source finds', async () => {
  const [loose, slow] = await Promise.all([loopbackEngine(40), loopbackEngine(5)]);
  const hidden = loose.documents.slice(0, 3);
  loose.filter = (hits, query) => (query.includes('"') ? hits : hits.filter((hit) => !hidden.includes(hit)));
  slow.held = [...slow.documents, ...hidden];
  const space = cli(scratch(), { BRAVE_API_KEY: KEY });
  const sources = [loose.source, { ...slow.source, name: 'slow', requestsPerSecond: 10 }];
  space.topic('t', { query: TERM, sources, fetch: LOOPBACK });
  await space.ok('run', 't');
  expect((await space.table('t', 'drift'))[0]).toMatchObject({ returned: 40, uncovered: 5, unknown: 0 });
});

test('rounds that were not measured keep their statuses, and are marked as unverified', async () => {
  const space = cli();
  space.topic('t', { sources: [] });
  space.write(
    'old.csv',
    'round,url,outcome,sources\n2020,http://a.example/,match,e\n2021,http://a.example/,match,\n2021,http://a.example/b,match,e\n',
  );
  await space.ok('import', 't', 'old.csv');
  expect((await space.table('t', 'drift'))[1]).toMatchObject({
    forgotten: 1,
    verified: false,
    reach: null,
    forgettingEstimate: null,
  });
  expect(flowed((await space.ok('report', 't')).stdout)).toContain('2 rounds, from 2020 to 2021, are unverified');
  expect((await space.ok('history', 't', 'http://a.example/')).stdout).toContain('This absence is unverified');
});
