import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { InputError, classify, judgeDocument, openWorkspace, type Progress, type Reader } from '../../src/index.js';
import { LOOPBACK, scratch } from '../support/cli.js';
import { send } from '../support/server.js';
import { site } from '../support/site.js';

const backwards: Reader = {
  name: 'backwards',
  test: ({ bytes }) => Buffer.from(bytes).toString().startsWith('BACK '),
  read: ({ bytes }) => ({ text: Buffer.from(bytes).subarray(5).reverse().toString() }),
};

test('a workspace collects a round with progress and a reader of our own, and streams its tables', async () => {
  const { urls } = await site({ '/page': 'bees', '/own': (_, response) => send(response, 200, 'BACK seeb') });
  const workspace = openWorkspace(scratch(), { env: {}, readers: [backwards] });
  workspace.define('bees', { query: 'bees', sources: [{ type: 'list', urls }], fetch: LOOPBACK });
  const events: Progress[] = [];
  const summary = await workspace.run('bees', { label: 'one', onProgress: (event) => events.push(event) });

  expect(workspace.topics()).toEqual(['bees']);
  expect(summary).toMatchObject({ label: 'one', finished: true, outcomes: { match: 2 } });
  expect(events[0]).toEqual({ kind: 'started', label: 'one', resumed: false });
  expect(events).toContainEqual(expect.objectContaining({ kind: 'counts', visited: 2, total: 2, matches: 2 }));

  const rows = [];
  for await (const row of workspace.table('bees', 'classes', { types: ['html'] })) rows.push(row);
  expect(rows).toEqual([{ round: 'one', url: urls[0], fate: 'trel', list: 'retrieved' }]);
  // Leaving a table early must free the archive.
  for await (const _ of workspace.table('bees', 'observations')) break;
  expect((await workspace.retry('bees')).label).toBe('one');
  await expect(workspace.run('wasps')).rejects.toBeInstanceOf(InputError);
});

test('a history is classified', () => {
  expect(
    classify([
      { outcome: 'match', sources: ['a'] },
      { outcome: 'inaccessible', sources: ['a'] },
      { outcome: 'match', unfinished: ['b'] },
      { outcome: 'match', sources: ['b'], asked: ['b'] },
    ]),
  ).toEqual([
    { fate: 'trel', statuses: { a: 'retrieved', b: 'uncovered' } },
    { fate: 'disappeared', statuses: { a: 'stale' } },
    { fate: 'intermittent', statuses: { a: 'forgotten', b: 'unknown' } },
    { fate: 'intermittent', statuses: { b: 'missed' } },
  ]);
  expect(() => classify([{ outcome: 'gone' as never }])).toThrow('not an outcome');
});

test('a document is judged', async () => {
  const body = { bytes: Buffer.from('<html><p>Honey <b>bee</b>s'), name: 'https://a.example/x' };
  expect(await judgeDocument(body, { query: '"honey bees" -wasps site:a.example' })).toMatchObject({
    outcome: 'match',
    type: 'html',
    found: ['honey bees'],
  });
  expect((await judgeDocument(body, { query: 'wasps' })).outcome).toBe('no-match');
});

test('the example adds an engine', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['examples/custom-engine.mjs']);
  expect(stdout).toContain('25 pages match. The search was finished.');
});
