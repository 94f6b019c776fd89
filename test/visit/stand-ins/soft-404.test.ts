import { describe, expect, it } from 'vitest';
import { page, send } from '../../support/server.js';
import { answer, article, PATH, PROSE, redirect, resultAt, site, visitor, type Answer } from '../../support/visit.js';

const MENU = `<nav>Home. Informetrics. ${Array.from({ length: 80 }, (_, n) => `Section ${'abcdefghij'[n % 10]!.repeat(2 + n / 10)}`).join('. ')}</nav>`;
const framed = (body: string, title = 'The Institute') =>
  page(title, `${MENU}<main>${body}</main><footer>${PROSE}</footer>`);
const echoing =
  (write: (path: string) => string): Answer =>
  (response, request) =>
    send(response, 200, write(decodeURIComponent(request.url!)));
/** A language that the wordings do not include. */
const WELSH = (path: string) => framed(`Mae'n ddrwg gennym, nid yw ${path} ar gael. Amser: ${performance.now()}`);

describe('a soft 404', () => {
  it.each([
    ['that echoes the path', echoing((path) => page('Page not found', `Sorry, ${path} is not here. ${PROSE}`))],
    ['in any language', echoing(WELSH)],
    ['in a script without spaces', echoing((path) => page('お知らせ', `申し訳ありませんが${path}はございません`))],
    ['that is an article', article()],
    ['in plain text', answer(200, 'Nothing on informetrics here', { 'content-type': 'text/plain' })],
  ])('%s is gone, although it holds the word', async (_, error) => {
    expect(await resultAt({ '/': article('Home.', 'Home'), '/*': error })).toBe('soft-404');
    expect(
      await resultAt({ '/': article('Home.', 'Home'), '/*': error }, '/m%C3%A9triques/informetrics-old.html'),
    ).toBe('soft-404');
  });

  it('with suggestions that change each time is gone', async () => {
    let shown = 0;
    const error = echoing(() => framed(`Nid yw ar gael.<p>${PROSE.split('. ')[shown++ % 5]} today</p>`));
    expect(await resultAt({ '/papers/*': error })).toBe('soft-404');
  });

  it('of one folder is found on a host that is honest elsewhere', async () => {
    const { origin } = await site({
      '/about': article(),
      '/echo/*': echoing(WELSH),
      '/worded/*': framed('Diese Seite wurde nicht gefunden.'),
      '/short/*': page('Gwall', 'Nid yw ar gael.'),
      '/usual/*': framed('Gwall.'),
      '/twice/*': framed('Wedi mynd.', 'Archif'),
      '/*': answer(404, framed('Gwall.')),
    });
    const { result } = visitor();
    expect(await result(`${origin}/about`)).toBe('match');
    await result(`${origin}/twice/first`);
    for (const folder of ['echo', 'worded', 'short', 'usual', 'twice']) {
      expect([folder, await result(`${origin}/${folder}/old`)]).toEqual([folder, 'soft-404']);
    }
  });

  it('for a removed record is found by a made-up query', async () => {
    const routes = { '/view.php?id=1': article(), '/view.php*': framed('No such record.', 'Record not found') };
    expect(await resultAt(routes, '/view.php?id=2')).toBe('soft-404');
    expect(await resultAt(routes, '/view.php?id=1')).toBe('match');
  });

  it.each(['404 Not Found', 'Page introuvable | Informetrics', 'Страница не найдена', 'ページが見つかりません'])(
    'titled "%s" needs no made-up address when it says little else',
    async (title) => {
      expect(await resultAt({ [PATH]: page(title, 'informetrics') })).toBe('soft-404');
    },
  );

  it("is known when a removed page alone redirects to the site's error page", async () => {
    expect(await resultAt({ [PATH]: redirect('/404.html'), '/404.html': framed('Sorry.', 'Page not found') })).toBe(
      'soft-404',
    );
  });

  it('costs an honest host one made-up address', async () => {
    const paths = ['/a/1', '/a/2', '/b/3', '/c/d/4'];
    const { origin, asked } = await site(
      Object.fromEntries(paths.map((path, n) => [path, article('word '.repeat(n))])),
    );
    const { result } = visitor();
    await Promise.all(paths.map((path) => result(origin + path)));
    expect(asked).toHaveLength(paths.length + 2);
  });
});

describe('a real page stays real', () => {
  it.each([
    ['on a site with soft 404s', { [PATH]: article(), '/*': page('Page not found', 'Sorry.') }],
    ['where menus outweigh its one line', { [PATH]: framed('Open on Mondays.'), '/*': echoing(WELSH) }],
    ['where the error says "not found"', { [PATH]: framed('Open on Mondays.'), '/*': framed('Page not found.') }],
    ['where missing pages are blank', { [PATH]: framed('Open.'), '/*': framed('') }],
    ['when its one word is also in its address', { [PATH]: framed('Papers'), '/*': framed('') }],
    ['when it is about 404s', { [PATH]: article('Why informetrics meets "404 Not Found".', 'Page not found') }],
    [
      'when it is about 404s, among soft ones',
      { [PATH]: article('informetrics', 'Not found: a study'), '/*': page('Not found', 'Sorry.') },
    ],
    ['when made-up addresses lead to it', { [PATH]: article(), '/*': redirect(PATH) }],
    ['when made-up addresses are forbidden', { [PATH]: article(), '/*': answer(403) }],
  ])('%s', async (_, routes) => {
    expect(await resultAt(routes)).toBe('match');
  });

  it.each(['/', '/index.html', '/?lang=en'])('at the root %s of a site that gives it for every path', async (path) => {
    expect(await resultAt({ '/*': article() }, path)).toBe('match');
  });

  it('when it is a short note on 404s, behind a tracking parameter', async () => {
    expect(await resultAt({ '/note*': page('Rot', 'Error 404 and informetrics.') }, '/note?utm_source=x')).toBe(
      'match',
    );
  });

  it('where the number picks the page and the name is ignored', async () => {
    expect(await resultAt({ '/questions/4711/*': article() }, '/questions/4711/what-is-it')).toBe('match');
    const renamed = { '/q/4711/new': article(), '/q/4711/*': redirect('/q/4711/new') };
    expect(await resultAt(renamed, '/q/4711/old')).toBe('match');
  });

  it('and an empty shell stays unknown, although every path gives it', async () => {
    expect(await resultAt({ '/*': '<div id="root"></div><script src="/app.js"></script>' })).toBe('script-only');
  });
});

describe('a catch-all redirect', () => {
  const home = article();

  it.each([
    ['to the root', { '/': home, '/*': redirect('/') }],
    ['of one folder', { '/papers/': home, '/papers/*': redirect('/papers/') }],
    ['by way of another', { '/': redirect('/en/'), '/en/': home, '/papers/*': redirect('/') }],
    ['by meta refresh', { '/': home, '/papers/*': '<meta http-equiv="refresh" content="0;url=/">' }],
    [
      'that notes the path',
      {
        '/?*': home,
        '/papers/*': ((response, request) => redirect(`/?from=${request.url}`)(response, request)) as Answer,
      },
    ],
  ])('%s is gone', async (_, routes) => {
    expect(await resultAt(routes)).toBe('catch-all-redirect');
  });

  it('is not a move, on a site that sends all else home', async () => {
    expect(
      await resultAt({ [PATH]: redirect('/new'), '/new': article(), '/': article('Home.'), '/*': redirect('/') }),
    ).toBe('match');
  });

  it.each(['/', '/index.php', '/en'])('is not the way from %s to the home page', async (path) => {
    expect(await resultAt({ '/en/': home, '/*': redirect('/en/') }, path)).toBe('match');
  });

  it('is in doubt while the made-up address is throttled', async () => {
    const routes = { [PATH]: redirect('/'), '/': home, '/papers/*': answer(429, '', { 'retry-after': '3600' }) };
    expect(await resultAt(routes)).toBe('throttled');
  });
});
