import type { IncomingMessage, ServerResponse } from 'node:http';
import { describe, expect, test } from 'vitest';
import { closeRound, retryRound, runRound } from '../../src/rounds/collect/round.js';
import { rejudge } from '../../src/rounds/rejudge/rejudge.js';
import { LOOPBACK } from '../support/cli.js';
import { page, send, serve } from '../support/server.js';
import { article, watching } from '../support/site.js';

/** Answers in a site's place, unless it returns false. */
type Intruder = (response: ServerResponse, url: URL, request: IncomingMessage) => unknown;

const PORTAL = page('Harbour Hotel', 'Welcome. Wireless access is free. Press Connect to accept the house rules.');
const NAMES = ['ash', 'birch', 'cedar', 'elm', 'fir', 'hazel', 'larch', 'maple'];
const siteIn = (url: URL) => Number(url.hostname.split('.')[1]!.slice(4));
const ownText = (url: URL) => article(`bees ${NAMES[siteIn(url)]} ${url.pathname.slice(1)}`);

/** Eight unrelated sites, reached through a proxy that stands for our whole network. */
async function web({ paths = ['/', '/a', '/b'], text = ownText, topic = {} } = {}) {
  const state = { intruder: undefined as Intruder | undefined, healthyFor: 0, text, asked: [] as string[] };
  const proxy = await serve((request, response) => {
    const url = new URL(request.url!);
    state.asked.push(url.href);
    if (state.intruder && state.healthyFor <= 0 && state.intruder(response, url, request) !== false) return;
    if (url.hostname === 'gate.example') return send(response, 200, PORTAL);
    if (!paths.includes(url.pathname)) return send(response, 404, 'Not found');
    state.healthyFor -= 1;
    send(response, 200, state.text(url));
  });
  const urls = NAMES.flatMap((_, n) => paths.map((path) => `http://www.site${n}.example${path}`));
  const fetch = { ...LOOPBACK, hostDelay: '5ms' };
  const t = watching(urls, { fetch, ...topic }, { env: { HTTP_PROXY: proxy.origin } });
  return Object.assign(state, {
    t,
    urls,
    run: (label: string, more = {}) => runRound(t.workspace, 't', { label, ...more }),
    all: async (round: string, column = 'outcome') => [...new Set(await t.seen(round, column))],
  });
}

const INTRUDERS: Record<string, Intruder> = {
  'a portal': (response) => send(response, 200, PORTAL),
  'a portal that repeats the address and a token': (response, url) =>
    send(response, 200, page('Sign on', `To reach ${url.href} accept the rules. Ticket ${Math.random()}`)),
  'a portal with long terms': (response) =>
    send(response, 200, page('Terms', 'Guests use the network at their own risk. '.repeat(400))),
  'a portal behind a redirect': (response, url) =>
    url.hostname !== 'gate.example' && send(response, 302, '', { location: `http://gate.example/?to=${url.href}` }),
  'a portal behind a meta refresh': (response, url) =>
    url.hostname !== 'gate.example' &&
    send(response, 200, '<meta http-equiv="refresh" content="0;url=http://gate.example/">'),
  'a portal that lets robots.txt through': (response, url) =>
    url.pathname !== '/robots.txt' && send(response, 200, PORTAL),
  'a portal that resets most sites': (response, url) =>
    siteIn(url) < 2 ? send(response, 200, PORTAL) : response.destroy(),
  'status 511': (response) => send(response, 511, PORTAL),
  'a filter that answers 403': (response, url) => send(response, 403, page('Blocked', `${url.host} is not allowed.`)),
  'a proxy that answers 502': (response) => send(response, 502, '<h1>Bad Gateway</h1>'),
  'a proxy that answers 503': (response) => send(response, 503, 'Service Unavailable'),
};

describe.each([
  ['from the start', 0],
  ['from mid-round', 10],
])('%s', (_, healthyFor) => {
  test.each(Object.keys(INTRUDERS))('%s keeps the round open, and resuming puts every page right', async (name) => {
    const net = await web();
    await net.run('1');
    Object.assign(net, { intruder: INTRUDERS[name], healthyFor });
    await expect(net.run('2')).rejects.toThrow('our own network');
    await expect(net.run('2')).rejects.toThrow('our own network');
    net.intruder = undefined;
    await net.run('2');
    expect(await net.all('2', 'fate')).toEqual(['trel']);
  });

  test.each([
    ['with a query', 'bees'],
    ['with no query', undefined],
  ])('a portal gives no outcome in a first round of home pages, %s', async (_, query) => {
    const net = await web({ paths: ['/'], topic: { query } });
    Object.assign(net, { intruder: INTRUDERS['a portal'], healthyFor: healthyFor / 5 });
    await expect(net.run('1')).rejects.toThrow('our own network');
    const { outcomes } = await closeRound(net.t.workspace, 't');
    expect(outcomes).toMatchObject({ match: healthyFor / 5, 'no-match': 0, inaccessible: 0 });
    net.intruder = undefined;
    await retryRound(net.t.workspace, 't');
    expect(await net.all('1')).toEqual(['match']);
  });
});

test('a filter that answers 404 from mid-round keeps the round open', async () => {
  const net = await web();
  await net.run('1');
  Object.assign(net, { intruder: (response: ServerResponse) => send(response, 404), healthyFor: 10 });
  await expect(net.run('2')).rejects.toThrow('our own network');
});

test('a portal that meets only the last page of a round makes no lapse', async () => {
  const net = await web();
  await net.run('1');
  Object.assign(net, { intruder: INTRUDERS['a portal'], healthyFor: net.urls.length - 1 });
  await expect(net.run('2')).rejects.toThrow('our own network');
});

test('a portal that is gone before the network is tested makes no lapse', async () => {
  const net = await web();
  await net.run('1');
  let replies = 0;
  net.healthyFor = 10;
  net.intruder = (response, url) => /^\/[ab]$/.test(url.pathname) && ++replies <= 4 && send(response, 200, PORTAL);
  await net.run('2');
  expect([replies > 4, await net.all('2', 'fate')]).toEqual([true, ['trel']]);
});

test('a portal during a retry makes no outcome worse', async () => {
  const net = await web();
  await net.run('1');
  net.intruder = (response, url) => url.pathname === '/b' && send(response, 403);
  await net.run('2');
  net.intruder = INTRUDERS['a portal'];
  await expect(retryRound(net.t.workspace, 't')).rejects.toThrow('our own network');
  expect(await net.all('2', 'reason')).toEqual([null, 'forbidden']);
});

test('a filter that blocks only some addresses leaves them unknown, for rejudge too, until a retry', async () => {
  const net = await web();
  await net.run('1');
  const notice = page(
    'Web policy',
    'Your employer does not allow pages of this category. Ask the help desk about it. '.repeat(4),
  );
  net.intruder = (response, url) => url.pathname === '/b' && send(response, 200, notice);
  expect((await net.run('2')).outcomes).toMatchObject({ match: 16, unknown: 8 });
  expect((await rejudge(net.t.workspace, 't')).verdicts).toBe(0);
  net.intruder = undefined;
  await retryRound(net.t.workspace, 't');
  expect(await net.all('2', 'fate')).toEqual(['trel']);
});

test('a proxy that fails for half of the sites from mid-round makes no lapse', async () => {
  const net = await web();
  await net.run('1');
  net.healthyFor = 10;
  net.intruder = (response, url) => siteIn(url) < 4 && send(response, 503);
  await expect(net.run('2')).rejects.toThrow('our own network');
});

describe('the Web itself is believed', () => {
  test('when mirrors serve one text, and all lose the word together', async () => {
    const net = await web({ text: () => article('bees') });
    await net.run('1');
    net.text = () => article('wasps');
    await net.run('2');
    expect([await net.all('1'), await net.all('2')]).toEqual([['match'], ['no-match']]);
  });

  test('when mirrors give their one page at every address', async () => {
    const net = await web({ paths: ['/'] });
    net.intruder = (response) => send(response, 200, article('bees'));
    await net.run('1');
    net.intruder = (response) => send(response, 200, article('bees and hives'));
    await net.run('2');
    expect([await net.all('1'), await net.all('2')]).toEqual([['match'], ['match']]);
  });

  test('when sites share a long document that never matched, which is then not fetched twice', async () => {
    const net = await web({ text: () => article('wasps '.repeat(50)) });
    expect((await net.run('1')).outcomes['no-match']).toBe(24);
    expect(net.asked.filter((url) => /\/[ab]$/.test(url))).toHaveLength(16);
  });

  test('when every page is deleted', async () => {
    const net = await web();
    await net.run('1');
    net.intruder = (response) => send(response, 404, 'Not found');
    await net.run('2');
    expect(await net.all('2', 'fate')).toEqual(['disappeared']);
  });

  test('when many pages fail and the others can be read, at the cost of one request for each pass', async () => {
    const net = await web();
    await net.run('1');
    net.asked.length = 0;
    net.intruder = (response, url) => url.pathname === '/b' && send(response, 500);
    expect((await net.run('2')).outcomes).toMatchObject({ match: 16, inaccessible: 8 });
    expect(net.asked.filter((url) => /\/a?$/.test(url))).toHaveLength(16 + 2);
  });

  test('when the user says that the network works', async () => {
    const net = await web();
    net.intruder = INTRUDERS['a filter that answers 403'];
    expect((await net.run('1', { assumeOnline: true })).outcomes.unknown).toBe(24);
  });
});
