import { expect, test } from 'vitest';
import { reportStudy } from '../../src/report/report-study.js';
import { runRound } from '../../src/rounds/collect/round.js';
import { rejudge } from '../../src/rounds/rejudge/rejudge.js';
import { EngineError, defineEngine } from '../../src/sources/engine.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { rowsOf, writeRounds } from '../support/archive.js';
import { LOOPBACK } from '../support/cli.js';
import { beesWorkspace } from '../support/exchange.js';
import { send, serve } from '../support/server.js';

/** A site, and an engine that indexes those of its pages that are not `dropped`. It has no operators, and a cap of 8. */
async function web() {
  const pages: Record<string, string> = {
    '/bees': 'bees fly',
    '/dropped': 'bees hum',
    '/dying': 'bees rest',
    '/both': 'bees and wasps',
    '/turning': 'bees or wasps',
    '/wasps': 'wasps sting',
    '/dying-wasps': 'wasps nest',
    '/ants': 'ants march',
  };
  const indexed = { ...pages };
  const { origin } = await serve(({ url = '' }, response) =>
    send(response, pages[url] ? 200 : 404, pages[url] ?? '', { 'content-type': 'text/plain' }),
  );
  const quota = { endsAt: '', isSpent: false };
  const engine = defineEngine({
    type: 'own',
    summary: '',
    url: origin,
    limits: { pageSize: 8, cap: 8, requestsPerSecond: 1000, words: 'bare' },
    profile: () => ({ index: 'own', scope: 'web' }),
    async page({ query }) {
      quota.isSpent ||= query === quota.endsAt;
      if (quota.isSpent) throw new EngineError('quota', 'spent');
      const hits = Object.keys(indexed).filter((path) =>
        query
          .replaceAll('"', '')
          .split(' ')
          .every((word) => indexed[path]!.includes(word)),
      );
      return { results: hits.slice(0, 8).map((path) => ({ url: origin + path })), more: hits.length > 8 };
    },
  });
  const space = beesWorkspace();
  const workspace = workspaceAt(space.dir, { engines: [engine] });
  const define = (name: string, query: string) =>
    space.topic(name, { query, fetch: LOOPBACK, sources: [{ type: 'own' }] });
  return {
    pages,
    indexed,
    quota,
    workspace,
    define,
    run: (name: string, label: string) => runRound(workspace, name, { label }),
    lines: async (name: string, table: string, view = {}) => {
      const rows = await withStudy(workspace, name, (open) => rowsOf(open.study(view), table));
      return rows.map((row) => `${row.round} ${String(row.url).replace(origin, '')} ${row.status ?? row.fate}`).sort();
    },
    findings: (name: string, view = {}) =>
      withStudy(workspace, name, async (open) => (await reportStudy(open, view)).json.findings.join('\n')),
  };
}

test('one collection of "a OR b" gives the fates and statuses that a collection of "a" gives', async () => {
  const { pages, indexed, workspace, define, run, lines, findings } = await web();
  define('wide', 'bees OR wasps');
  define('narrow', 'bees');
  for (const name of ['wide', 'narrow']) await run(name, '1');
  delete indexed['/dropped'];
  delete pages['/dying'];
  delete pages['/dying-wasps'];
  pages['/turning'] = indexed['/turning'] = 'only wasps';
  for (const name of ['wide', 'narrow']) await run(name, '2');
  expect(await rejudge(workspace, 'wide', { query: 'bees', into: 'made' })).toMatchObject({ keepsStatuses: true });

  const statuses = await lines('narrow', 'coverage');
  expect(statuses).toEqual(expect.arrayContaining(['2 /dropped forgotten', '2 /dying stale']));
  for (const table of ['coverage', 'classes']) {
    expect(await lines('wide', table, { query: 'bees' })).toEqual(await lines('narrow', table));
    expect(await lines('made', table)).toEqual(await lines('narrow', table));
  }
  expect(await findings('wide', { query: 'bees' })).toContain('Rounds 1 to 2 were collected with ‹bees OR wasps›.');
  expect(await findings('wide')).not.toContain('collected with');
});

test('a search that failed only in the other part of the query is finished for this part', async () => {
  const { indexed, quota, define, run, lines } = await web();
  define('wide', 'bees OR wasps');
  await run('wide', '1');
  delete indexed['/dropped'];
  quota.endsAt = 'wasps';
  await run('wide', '2');
  expect(await lines('wide', 'coverage')).toContain('2 /dropped unknown');
  expect(await lines('wide', 'coverage', { query: 'bees' })).toContain('2 /dropped forgotten');
  expect(await lines('wide', 'coverage', { query: 'bees OR (wasps hum)' })).toContain('2 /dropped unknown');
});

test('after widening, the old rounds have no statuses, and the report says which round used which query', async () => {
  const { workspace, define, run, lines, findings } = await web();
  define('narrow', 'bees');
  await run('narrow', '1');
  expect(await lines('narrow', 'coverage', { query: 'bees OR ants' })).toEqual([]);
  await rejudge(workspace, 'narrow', { query: 'bees OR ants', into: 'wide' });
  await run('wide', '2');
  expect((await lines('wide', 'coverage')).filter((line) => !line.startsWith('2'))).toEqual([]);
  const said = await findings('wide');
  expect(said).toContain('Round 1 was collected with ‹bees›, and could not find the other pages.');
  expect(said).toContain('Round 2 was collected with ‹bees OR ants›.');
  expect(said).toContain('the query that was searched for changed in round 2');
});

test('rows with no text, and verdicts given by hand, carry over only where logic allows', async () => {
  const space = beesWorkspace({ query: 'bees OR wasps' });
  await space.import('round,url,outcome\n2020,a.example/1,match\n2020,a.example/2,no-match\n2020,a.example/3,unknown');
  space.write('topics/bees.judgements.csv', 'url,verdict,round\na.example/3,match,2020');
  const outcomes = (query: string) => space.lines('observations', 'url outcome', { query });
  expect((await outcomes('bees')).map((line) => line.split(' ')[1])).toEqual(['unknown', 'no-match', 'unknown']);
  expect((await outcomes('bees OR wasps OR ants')).map((line) => line.split(' ')[1])).toEqual([
    'match',
    'unknown',
    'match',
  ]);
});

test("the top of one query's ranking is not taken for that of a narrower one", async () => {
  const space = beesWorkspace({ query: 'bees OR wasps' });
  const urls = { 'http://a.example/': { text: 'bees', sources: ['all', 'top'] } };
  const round = {
    label: '2020',
    searches: { all: true, top: true },
    profiles: { top: { sample: 'top' as const } },
    urls,
  };
  writeRounds(space.archive, [round], { query: 'bees OR wasps' });
  expect(await space.lines('observations', 'sources', { query: 'bees' })).toEqual(['all']);
  await rejudge(space.workspace, 'bees', { query: 'bees', into: 'made' });
  expect(await space.lines('observations', 'sources', {}, 'made')).toEqual(['all']);
});
