import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rejudge, type VerdictChange } from '../../src/rounds/rejudge/rejudge.js';
import type { Reader } from '../../src/model/reader.js';
import { runRound } from '../../src/rounds/collect/round.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { LOOPBACK } from '../support/cli.js';
import { beesWorkspace } from '../support/exchange.js';
import { page, send, serve } from '../support/server.js';

const PAGES: Record<string, string> = { '/bees': 'bees and mites', '/wasps': 'wasps and mites', '/hives': 'bees' };

/** A reader of the past, which misread the page on wasps. */
const faulty: Reader = {
  name: 'faulty',
  test: ({ name }) => /\/(wasps|hives)$/.test(name ?? ''),
  read: async ({ name }) => ({ type: 'html', text: `bees at ${name}` }),
};

/** Two rounds, of which the second is all 304s, on a site that is then shut. It answers made-up addresses with 200. */
async function collected(readers: Reader[] = []) {
  const site = await serve(({ url = '', headers }, response) => {
    if (url === '/moved/bees') return send(response, 301, '', { location: '/bees' });
    if (url === '/dead' || url === '/robots.txt') return send(response, 404);
    if (url === '/') return send(response, 200, page('Home', 'Welcome.'));
    if (!PAGES[url]) return send(response, 200, page('Our bees', 'Have a look at the rest of our site on bees.'));
    if (headers['if-none-match']) return send(response, 304, '', { etag: '"1"' });
    send(response, 200, page(`On ${PAGES[url]}`, `${PAGES[url]}. `.repeat(9)), { etag: '"1"' });
  });
  const urls = [...Object.keys(PAGES), '/moved/bees', '/dead', '/soft'].map((path) => site.origin + path);
  const space = beesWorkspace({ fetch: LOOPBACK, schedule: 'yearly', sources: [{ type: 'list', urls }] });
  for (const label of ['a', 'b']) await runRound(workspaceAt(space.dir, { readers }), 'bees', { label });
  await site.down();
  const outcomes = async (view = {}, name = 'bees') =>
    (await space.lines('observations', 'round url outcome', view, name)).map((line) => line.replace(site.origin, ''));
  const digest = (view = {}) => withStudy(space.workspace, 'bees', (open) => open.study(view).digest());
  return { ...space, outcomes, digest, origin: site.origin };
}

test('the same readers change nothing, through redirects, 304s and soft 404s', async () => {
  const space = await collected();
  expect(await space.outcomes()).toContain('b /soft inaccessible');
  const result = await rejudge(space.workspace, 'bees', { apply: true });
  expect(result).toMatchObject({ read: 12, verdicts: 0, readings: 0, rejudging: undefined });
});

test('a better reader is previewed, then applied, and the earlier figures can still be had', async () => {
  const space = await collected([faulty]);
  const [outcomes, digest] = [await space.outcomes(), await space.digest()];
  const changes: VerdictChange[] = [];
  const preview = await rejudge(space.workspace, 'bees', { onChange: (change) => changes.push(change) });
  expect(preview).toMatchObject({ verdicts: 2, readings: 2 });
  const change = { url: `${space.origin}/wasps`, wasOutcome: 'match', outcome: 'no-match' };
  expect(changes).toMatchObject([
    { round: 'a', ...change },
    { round: 'b', ...change },
  ]);
  expect(await space.digest()).toBe(digest);

  expect((await space.ok('rejudge', 'bees', '--apply')).stderr).toContain('Stored as rejudging 1');
  expect(await space.outcomes()).toContain('a /wasps no-match');
  expect(await space.digest()).not.toBe(digest);
  expect(await space.outcomes({ beforeRejudging: 1 })).toEqual(outcomes);
  expect(await space.digest({ beforeRejudging: 1 })).toBe(digest);
  expect(await space.lines('revisions', 'round wasOutcome outcome textChanged', { asOf: 'a' })).toEqual([
    'a match match true',
    'a match no-match true',
  ]);
  const attempts = (await space.rows('attempts', { asOf: 'a' })).filter(({ url }) => url === change.url);
  expect(attempts).toMatchObject([
    { reader: 'faulty', decisive: false },
    { outcome: 'no-match', decisive: true },
  ]);
  expect(await rejudge(space.workspace, 'bees')).toMatchObject({ verdicts: 0, readings: 0 });
  expect(await withStudy(space.workspace, 'bees', ({ archive }) => archive.verify().faults)).toEqual([]);
});

test('a text that only a browser could give is not lost', async () => {
  const space = await collected([{ ...faulty, name: 'chromium' }]);
  expect(await rejudge(space.workspace, 'bees')).toMatchObject({ verdicts: 0, readings: 0 });
});

test('a new query makes a new topic, and leaves the old one alone', async () => {
  const space = await collected();
  await space.import(`round,url,outcome\n2020,${space.origin}/bees,match\n2020,${space.origin}/dead,inaccessible`);
  const digest = await space.digest();
  const { stderr } = await space.ok('rejudge', 'bees', '--query', 'mites', '--into', 'mites');
  expect(stderr).toContain('A wider query cannot find what was never collected');
  expect(await space.outcomes({ asOf: 'a' }, 'mites')).toEqual([
    '2020 /bees unknown',
    '2020 /dead inaccessible',
    'a /bees match',
    'a /dead inaccessible',
    'a /hives no-match',
    'a /moved/bees match',
    'a /soft inaccessible',
    'a /wasps match',
  ]);
  expect(await space.rows('coverage', {}, 'mites')).toEqual([]);
  expect(await rejudge(space.workspace, 'mites')).toMatchObject({ verdicts: 0 });
  expect(await space.digest()).toBe(digest);

  await expect(rejudge(space.workspace, 'bees', { query: 'x', apply: true })).rejects.toThrow('keeps its query');
  await expect(rejudge(space.workspace, 'bees', { query: 'x', into: 'mites' })).rejects.toThrow('already a topic');
  await expect(rejudge(space.workspace, 'bees', { query: '(', into: 'bad' })).rejects.toThrow('The new query');
  expect(existsSync(join(space.dir, 'archive', 'bad'))).toBe(false);
});

test('a stand-in that an old round believed becomes unknown, in that round and the next', async () => {
  let body = page('Bees', 'Bees keep their brood warm all winter, and we have measured how. '.repeat(9));
  const site = await serve(({ url }, response) => (url === '/bees' ? send(response, 200, body) : send(response, 404)));
  const space = beesWorkspace({ fetch: LOOPBACK, sources: [{ type: 'list', urls: [`${site.origin}/bees`] }] });
  const outcomes = () => space.lines('observations', 'round outcome');
  await runRound(space.workspace, 'bees', { label: 'a' });
  body = page('Hives', 'Dewch yn ôl yfory.');
  const credulous: Reader = {
    name: 'credulous',
    test: ({ name }) => name?.endsWith('/bees') ?? false,
    read: async () => ({ type: 'pdf', text: 'Dewch yn ôl yfory.' }),
  };
  for (const label of ['b', 'c']) await runRound(workspaceAt(space.dir, { readers: [credulous] }), 'bees', { label });
  expect(await outcomes()).toEqual(['a match', 'b no-match', 'c no-match']);

  expect(await rejudge(space.workspace, 'bees')).toMatchObject({ verdicts: 2 });
  expect(await rejudge(space.workspace, 'bees', { apply: true })).toMatchObject({ verdicts: 2 });
  expect(await outcomes()).toEqual(['a match', 'b unknown', 'c unknown']);
});
