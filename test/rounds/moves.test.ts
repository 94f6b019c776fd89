import { describe, expect, test } from 'vitest';
import { jsonLines } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { prose } from '../support/prose.js';
import { page, send, serve, type Handler } from '../support/server.js';
import { site, watching } from '../support/site.js';

const paper =
  (n: number): Handler =>
  (_, response) =>
    send(response, 200, page(prose(n, 3), `bees ${prose(100 + n)}`));
const numbers = (count: number) => Array.from({ length: count }, (_, i) => i + 1);

/** A study of /old/1 and so on, after its first round. The site has since lost them all. */
async function afterFirstRound(count: number, topic: object = {}) {
  const web = await site(Object.fromEntries(numbers(count).map((n) => [`/old/${n}`, paper(n)])));
  const space = inProcess(watching(web.urls, topic));
  await space.ok('run', 't', '--label', 'first');
  for (const n of numbers(count)) delete web.pages[`/old/${n}`];
  const table = async (...args: string[]) =>
    jsonLines((await space.ok('export', 't', ...args, '--format', 'jsonl')).stdout);
  return {
    web,
    space,
    table,
    run: (label: string) => space.ok('run', 't', '--label', label),
    /** Puts a page at its new address. The first also leaves a redirect, which shows the rule. */
    move: (...moved: number[]) => {
      for (const n of moved) web.pages[`/new/${n}`] = paper(n);
      web.pages['/old/1'] = (_, response) => send(response, 301, '', { location: '/new/1' });
    },
    moves: async () =>
      (await table('moves')).map(({ url, movedTo, how }) => `${url} ${movedTo} ${how}`.replaceAll(web.origin, '')),
    guessed: () => web.asked.filter((path) => /^\/new\/\d+$/.test(path) && path !== '/new/1'),
  };
}

describe('a rule that a redirect shows', () => {
  test('finds the neighbours, which count only where moves are followed', async () => {
    const { web, space, run, move, moves, table } = await afterFirstRound(4);
    move(1, 2);
    web.pages['/new/3'] = paper(30);
    await run('second');
    expect(await moves()).toEqual(['/old/2 /new/2 rule']);
    const last = async (...flags: string[]) => (await table('growth', ...flags)).at(-1).matches;
    expect([await last(), await last('--follow-moves')]).toEqual([1, 2]);
    expect((await space.ok('history', 't', `${web.origin}/old/2`)).stdout).toMatch(/moved +to \S+new\/2 \(guessed/);
    expect((await space.ok('history', 't', `${web.origin}/new/2`)).stdout).toMatch(/moved +here from \S+old\/2/);
    await space.ok('verify', 't');

    await run('third');
    expect(await last('--follow-moves')).toBe(2);
    expect(['/new/2', '/new/3', '/new/4'].map(web.times)).toEqual([2, 1, 1]);
  });

  test('is given up when it keeps missing', async () => {
    const { run, move, guessed } = await afterFirstRound(12);
    move(1);
    await run('second');
    expect(guessed()).toHaveLength(3);
  });

  test.each([0, 4])(
    'makes no more guesses than the topic allows (%i), and goes on in the next round',
    async (guesses) => {
      const { run, move, guessed, moves } = await afterFirstRound(12, { moves: { guesses } });
      move(...numbers(12));
      await run('second');
      expect(guessed()).toHaveLength(guesses);
      await run('third');
      expect(await moves()).toHaveLength(2 * guesses);
    },
  );

  test('obeys robots.txt', async () => {
    const { web, run, move, guessed } = await afterFirstRound(3);
    move(1, 2, 3);
    web.pages['/robots.txt'] = (_, response) =>
      send(response, 200, 'User-agent: *\nDisallow: /new/2', { 'content-type': 'text/plain' });
    await run('second');
    expect(guessed()).toEqual(['/new/3']);
  });
});

describe('an engine', () => {
  /** It knows nothing of the topic, and answers any other query from the words of these pages. */
  async function engineWith(pages: Map<string, string>) {
    const queries: string[] = [];
    const { origin } = await serve((request, response) => {
      const { pathname, searchParams } = new URL(request.url!, 'http://engine');
      const terms = [...(searchParams.get('q') ?? '').matchAll(/"([^"]+)"/g)].map(([, term]) => term!);
      const isLookUp = terms.length > 0 && !terms.includes('bees');
      if (isLookUp) queries.push(terms.join('+'));
      const found = [...pages].filter(([, text]) => terms.every((term) => text.includes(term)));
      const results = (searchParams.get('pageno') ?? '1') === '1' ? found.map(([url]) => ({ url })) : [];
      const body = pathname === '/config' ? { engines: [] } : { results, unresponsive_engines: [] };
      send(response, 200, JSON.stringify(body), { 'content-type': 'application/json' });
    });
    return { queries, source: { name: 'engine', type: 'searxng', url: origin, requestsPerSecond: 1000 } };
  }

  async function withEngine(topic: object, settings: object = {}) {
    const study = await afterFirstRound(3);
    const { web, space } = study;
    Object.assign(web.pages, { '/other': 'bees', '/x': paper(1), '/y': paper(2) });
    // The second page is found only by its words, since the engine has another title for it.
    const index = {
      '/other': 'bees',
      '/x': `${prose(1, 3)} ${prose(101)}`,
      '/y': `${prose(102)} ${prose(2, 3).split(' ').reverse().join(' ')}`,
    };
    const engine = await engineWith(new Map(Object.entries(index).map(([path, text]) => [web.origin + path, text])));
    space.define({ sources: [{ ...engine.source, ...settings }], ...topic });
    return { ...study, ...engine };
  }

  test('is asked for nothing unless the topic names it', async () => {
    const { run, queries } = await withEngine({});
    await run('second');
    expect(queries.filter((query) => query.includes(prose(1, 3)))).toEqual([]);
  });

  test('is asked for the title and then for rare words, in two rounds at most', async () => {
    const { run, moves, table } = await withEngine({ moves: { search: 'engine' } });
    for (const label of ['second', 'third', 'fourth']) await run(label);
    expect(await moves()).toEqual(['/old/1 /x search', '/old/2 /y search']);
    const chunks = await table('chunks');
    const asked = chunks.filter(({ purpose }) => purpose === 'move').map(({ round }) => round);
    expect(asked).toEqual([...Array(5).fill('second'), 'third', 'third']);
    const { requests } = (await table('searches')).find(
      ({ round, source }) => round === 'second' && source === 'engine',
    );
    expect(requests).toBe(chunks.reduce((sum, chunk) => sum + (chunk.round === 'second' ? chunk.requests : 0), 0));
  });

  test('is asked only while its budget lasts', async () => {
    const unbounded = await withEngine({});
    await unbounded.run('second');
    const budget = (await unbounded.table('searches')).at(-1).requests + 2;
    const { run, table } = await withEngine({ moves: { search: 'engine' } }, { budget });
    expect((await run('second')).stderr).toContain('engine was not asked for every lost page');
    expect((await table('searches')).at(-1)).toMatchObject({ requests: budget, finished: true });
  });
});

test('the judgements confirm, reject and add moves', async () => {
  const { web, space, run, move, table } = await afterFirstRound(4);
  move(1, 2, 3);
  web.pages['/rewritten'] = paper(40);
  await run('second');
  const rows = [
    ['/old/2', `${web.origin}/new/2`],
    ['/old/3', 'None'],
    ['/old/4', `${web.origin}/rewritten`],
  ];
  space.write(
    'topics/t.judgements.csv',
    `URL;Moved to\n${rows.map(([path, to]) => `${web.origin}${path};${to}\n`).join('')}`,
  );
  expect(await table('moves')).toMatchObject([
    { movedTo: `${web.origin}/new/2`, how: 'rule', similarity: 1, confirmed: true },
    { movedTo: `${web.origin}/rewritten`, how: 'judgement', similarity: null, round: 'second' },
  ]);
  expect(await table('moves', '--no-judgements')).toHaveLength(2);

  await run('third');
  const lost = (await table('classes', '--follow-moves')).filter(
    ({ round, fate }) => round === 'third' && fate === 'disappeared',
  );
  expect(lost.map(({ url }) => url)).toEqual([`${web.origin}/old/3`]);

  space.write('topics/t.judgements.csv', `url,movedTo\n${web.origin}/old/2,yes`);
  expect(await space.run('export', 't', 'moves')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/row 2[^]*none/),
  });
});
