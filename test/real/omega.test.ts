import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { LOOPBACK, cli } from '../support/cli.js';
import { send, serve } from '../support/server.js';
import { startOmega } from './support/omega.js';
import { startSearx } from './support/searx.js';

const dir = mkdtempSync(join(tmpdir(), 'topictrail-omega-'));
let omega: Awaited<ReturnType<typeof startOmega>>;
let searx: Awaited<ReturnType<typeof startSearx>>;

beforeAll(async () => {
  omega = await startOmega(dir);
  searx = await startSearx(dir, omega.url);
});
afterAll(async () => {
  await Promise.all([searx?.stop(), omega?.stop()]);
  rmSync(dir, { recursive: true, force: true });
});

const FAST = { cap: 100, requestsPerSecond: 1000 };
const fetch = { ...LOOPBACK, timeout: '60s' };

async function askSearx(path = '') {
  const reply = await globalThis.fetch(`${searx.url}${path}`);
  return [reply.status, await reply.text(), { 'server-timing': reply.headers.get('server-timing')! }] as const;
}

test('a study of real manuals finds all that Omega has, and then follows each page', async () => {
  const { ok, topic, table } = cli();
  const sources = [
    { name: 'omega', type: 'opensearch', url: omega.template, ...FAST },
    { name: 'searx', type: 'searxng', url: searx.url, engine: 'omega', ...FAST },
  ];
  topic('tables', { query: 'table', sources, fetch });
  const [removed, edited, dropped, late] = ['sql-cluster', 'sql-vacuum', 'sql-lock', 'sql-truncate'].map((name) => {
    const path = join(omega.www, `${name}.html`);
    const content = readFileSync(path, 'utf8');
    return {
      url: `${omega.site}/${name}.html`,
      remove: () => rmSync(path),
      write: (text = content) => writeFileSync(path, text),
    };
  }) as any[];

  async function round(label: string) {
    await ok('run', 'tables', '--label', label);
    const rows = (await table('tables', 'observations')).filter((row) => row.round === label);
    for (const { name } of sources) {
      const returned = rows.filter((row) => row.sources?.includes(name)).map((row) => row.url);
      expect(new Set(returned)).toEqual(await omega.hits('table'));
    }
    const classes = (await table('tables', 'classes')).filter((row) => row.round === label);
    expect(classes.filter((row) => row.omega !== row.searx)).toEqual([]);
    const unusual = classes.filter((row) => row.fate !== 'trel' || row.omega !== 'retrieved');
    return Object.fromEntries(unusual.map((row) => [row.url, `${row.fate} ${row.omega}`]));
  }

  late.remove();
  await omega.reindex();
  expect((await omega.hits('table')).size).toBeGreaterThan(200);
  expect(await round('1')).toEqual({});

  // One page leaves the index but stays on the site. Two others change behind the index's back.
  dropped.remove();
  await omega.reindex();
  dropped.write();
  removed.remove();
  edited.write(
    `<html><title>Notes</title><p>${'This page is now about something else entirely. '.repeat(12)}</p></html>`,
  );
  late.write();
  topic('tables', { query: 'table', sources: [...sources, { type: 'list', urls: [late.url] }], fetch });
  expect(await round('2')).toEqual({
    [removed.url]: 'disappeared stale',
    [edited.url]: 'disappeared stale',
    [dropped.url]: 'trel forgotten',
    [late.url]: 'trel uncovered',
  });

  removed.write();
  edited.write();
  await omega.reindex();
  expect(await round('3')).toEqual({
    [removed.url]: 'intermittent retrieved',
    [edited.url]: 'intermittent retrieved',
    [dropped.url]: 'trel recovered',
    [late.url]: 'trel missed',
  });
  const chunks = (await table('tables', 'chunks')).filter(({ purpose }) => purpose === 'search');
  expect(chunks.filter(({ finished }) => finished).length).toBeGreaterThan(3 * 2 * 2);
});

test('searx with its back end stopped mid-round forgets nothing, and a retry finishes the search', async () => {
  let stopAt = Infinity;
  const front = await serve(async (request, response) => {
    if (front.asked.length === stopAt) await omega.down();
    send(response, ...(await askSearx(request.url)));
  });
  const { ok, run, topic, table } = cli();
  topic('t', { query: 'index', sources: [{ type: 'searxng', url: front.origin, ...FAST, cap: 50 }], fetch });
  const statuses = async () =>
    new Set((await table('t', 'coverage')).filter((row) => row.round === '2').map((row) => row.status));
  await ok('run', 't', '--label', '1');

  stopAt = front.asked.length + 8;
  const { code } = await run('run', 't', '--label', '2');
  await omega.up();
  expect(code).toBe(3);
  expect(await statuses()).toContain('unknown');
  expect(await statuses()).not.toContain('forgotten');

  await ok('retry', 't');
  expect([...(await statuses())].filter((status) => status !== 'stale')).toEqual(['retrieved']);
});

test('searx that suspends its back end after one failure is waited for, and the search finishes', async () => {
  const front = await serve(async (request, response) => {
    const fails = front.asked.length === 2;
    if (fails) await omega.down();
    const reply = await askSearx(request.url);
    if (fails) await omega.up();
    send(response, ...reply);
  });
  const { ok, topic, table } = cli();
  topic('t', { query: 'vacuum', sources: [{ type: 'searxng', url: front.origin, ...FAST }], fetch });
  await ok('run', 't');
  expect(new Set((await table('t', 'observations')).map((row) => row.url))).toEqual(await omega.hits('vacuum'));
});
