import { describe, expect, it, onTestFinished } from 'vitest';
import type { HttpExchange } from '../../src/model/http.js';
import type { Visit, VisitRequest } from '../../src/model/visit.js';
import { createReplayer } from '../../src/visit/replayer.js';
import { text } from '../support/fetch.js';
import { page } from '../support/server.js';
import {
  answer,
  article,
  PATH,
  redirect,
  resultOf,
  settings,
  site,
  visitor,
  type Answer,
  type Routes,
} from '../support/visit.js';

const MONDAY = 'Mon, 05 Jan 2026 00:00:00 GMT';
const after = ({ url, validators, finalUrl }: Visit): VisitRequest => ({
  url,
  previous: { ...validators!, finalUrl, outcome: 'match' },
});
const conditional =
  (body: string, validators: object, echoed = validators): Answer =>
  (response, request) => {
    const isAsked = request.headers['if-none-match'] ?? request.headers['if-modified-since'];
    (isAsked ? answer(304, '', echoed) : answer(200, body, validators))(response, request);
  };

/** Visits PATH, changes the site, and visits it again as a later round would. */
async function revisit(routes: Routes, changes: Routes = {}) {
  const { origin, asked } = await site(routes);
  const first = await visitor().visit({ url: origin + PATH });
  expect(resultOf(first)).toBe('match');
  Object.assign(routes, changes);
  asked.length = 0;
  return { first, asked, second: await visitor().visit(after(first)) };
}

describe('a revisit', () => {
  it('stands on a 304, with no made-up address', async () => {
    const { first, second, asked } = await revisit({
      [PATH]: conditional(article(), { etag: '"1"', 'last-modified': MONDAY }),
    });
    expect(second).toMatchObject({
      verdict: { outcome: 'match' },
      document: 'unchanged',
      validators: first.validators,
    });
    expect(text(second.reply!.request)).toContain(`If-None-Match: "1"\r\nIf-Modified-Since: ${MONDAY}`);
    expect(asked).toEqual(['/robots.txt', PATH]);
  });

  it('stands on the same bytes', async () => {
    const { second, asked } = await revisit({ [PATH]: article() });
    expect([second.document, asked.length]).toEqual(['unchanged', 2]);
  });

  it('reads a page that has changed', async () => {
    expect(resultOf((await revisit({ [PATH]: article() }, { [PATH]: article('No more.') })).second)).toBe('no-match');
  });

  it('sends its conditions only to where the page was found', async () => {
    const routes = {
      [PATH]: redirect('/a'),
      '/a': conditional(article(), { etag: '"1"' }),
      '/b': conditional(article('No.'), { etag: '"1"' }),
    };
    const same = await revisit(routes);
    expect([same.second.reply!.status, same.second.others.map(({ request }) => text(request)).join()]).toEqual([
      304,
      expect.not.stringContaining('If-'),
    ]);
    expect(resultOf((await revisit(routes, { [PATH]: redirect('/b') })).second)).toBe('no-match');
  });

  it.each([{}, { 'last-modified': 'Thu, 01 Jan 2015 00:00:00 GMT' }])(
    'sees through the 304 of an old error page: %j',
    async (echoed) => {
      const error = conditional(page('Gwall', 'Nid yw ar gael.'), {}, echoed);
      const { second } = await revisit(
        { [PATH]: conditional(article(), { 'last-modified': MONDAY }) },
        { [PATH]: error, '/': article(), '/*': error },
      );
      expect(resultOf(second)).toBe('soft-404');
    },
  );

  it('sees that an old redirect has become a catch-all', async () => {
    const { second } = await revisit(
      { [PATH]: redirect('/all'), '/all': article() },
      { '/papers/*': redirect('/all') },
    );
    expect([resultOf(second), second.document]).toEqual(['catch-all-redirect', undefined]);
  });
});

describe('a replay', () => {
  function replay(exchanges: readonly HttpExchange[], url: string) {
    const replayer = createReplayer(
      settings(),
      async (wanted) => exchanges.findLast((exchange) => exchange.url === wanted),
      { env: {} },
    );
    onTestFinished(() => replayer.close());
    return replayer.visit({ url });
  }

  it.each<[string, Routes]>([
    ['match', { [PATH]: redirect('/new'), '/new': article() }],
    ['no-match', { [PATH]: article('Nothing.') }],
    ['gone', { [PATH]: answer(410) }],
    ['soft-404', { '/papers/*': article() }],
    ['catch-all-redirect', { '/': article(), '/papers/*': redirect('/') }],
    ['bot-wall', { [PATH]: answer(403, '', { 'cf-mitigated': 'challenge' }) }],
  ])('gives %s as the live visit did', async (result, routes) => {
    const { origin, down } = await site(routes);
    const live = await visitor().visit({ url: origin + PATH });
    await down();
    const again = await replay([...live.others, live.reply!], live.url);
    expect(resultOf(again)).toBe(result);
    const { verdict, finalUrl, hops, document, validators } = live;
    expect(again).toMatchObject({ verdict, finalUrl, hops, at: live.reply!.at });
    expect([again.document, again.validators]).toEqual([document, validators]);
  });

  it('does without made-up addresses, but not without the page', async () => {
    const { origin } = await site({ [PATH]: redirect('/new'), '/new': article() });
    const { others, reply, url } = await visitor().visit({ url: origin + PATH });
    expect(resultOf(await replay([others[1]!, reply!], url))).toBe('match');
    expect(resultOf(await replay(others, url))).toBe('not-checked');
  });

  it('notices a short body that its recorder did not mark', async () => {
    const head = Buffer.from('HTTP/1.1 200 OK\r\nContent-Length: 900\r\n\r\n');
    const exchange = {
      url: 'http://site.test/',
      at: 1,
      request: Buffer.alloc(0),
      status: 200,
      head,
      body: Buffer.from('The start'),
    };
    expect(resultOf(await replay([exchange], exchange.url))).toBe('cut-off');
  });
});
