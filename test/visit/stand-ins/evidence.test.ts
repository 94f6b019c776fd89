import { describe, expect, it, onTestFinished } from 'vitest';
import type { EarlierVersion } from '../../../src/model/visit.js';
import { checkDocuments } from '../../../src/visit/check.js';
import { createReplayer } from '../../../src/visit/replayer.js';
import { createVisitor } from '../../../src/visit/visitor.js';
import { serveRaw } from '../../support/fetch.js';
import { page, send } from '../../support/server.js';
import {
  answer,
  article,
  PATH,
  PROSE,
  redirect,
  resultAt,
  resultOf,
  settings,
  site,
  steppedClock,
  visitor,
  type Answer,
  type Routes,
} from '../../support/visit.js';

const links = (...names: string[]) => names.map((name) => `<li><a href="/${name}">${name}</a></li>`).join('');
const MENU = `<nav><ul>${links('News', 'Data', 'People', 'Events', 'Library', 'Visit', 'Help', 'Terms')}</ul></nav>`;
const framed = (main: string, title = 'The Institute', menu = MENU) =>
  `<!doctype html><title>${title}</title>${menu}<main>${main}</main><footer>© The Institute</footer></html>`;
const SCRIPT = '<script src="/main.js"></script>';
const TIDES = [
  'The harbour office prints its tide tables each spring, and posts them beside the ferry steps.',
  'Pilots correct them for wind and pressure, since a westerly gale can add half a metre.',
  'Dues are paid by length overall, and boats that stay the winter are lifted out in November.',
  'The old crane still works, and the sailing club has asked for it to be listed.',
].join(' ');
const HOME = framed(
  '<h1>Welcome</h1><p>We teach and keep a reading room by the water. Ask for our informetrics group.</p>',
);
/** In a language that no wording covers. */
const BLOCKED = page(
  'Hysbysiad',
  `<p>${'Mae mynediad i’r wefan hon wedi’i gyfyngu gan eich darparwr. '.repeat(9)}</p>`,
);

function visitorFor(query: string | undefined) {
  const made = createVisitor({ ...settings(), query }, { env: {}, clock: steppedClock() });
  onTestFinished(() => made.close());
  return made;
}

interface Scenario {
  before?: Routes;
  path?: string;
  hasQuery?: boolean;
}

/** Reads a document, changes the site, and gives the next round's visit with the paths that it asked for. */
async function secondVisit(after: Routes, { path = PATH, before, hasQuery = true }: Scenario = {}) {
  const routes: Routes = before ? { ...before } : { [path]: article() };
  const { origin, asked } = await site(routes);
  const query = hasQuery ? 'informetrics' : undefined;
  const { document, finalUrl } = await visitorFor(query).visit({ url: origin + path });
  for (const key of Object.keys(routes)) delete routes[key];
  Object.assign(routes, { '/robots.txt': answer(404), ...after });
  asked.length = 0;
  const earlier = { ...(document as object), finalUrl } as EarlierVersion;
  return { visit: await visitorFor(query).visit({ url: origin + path, earlier }), earlier, asked };
}
const next = async (after: Routes, scenario?: Scenario) => resultOf((await secondVisit(after, scenario)).visit);

describe('where a document was', () => {
  it.each([
    ['a shell with a menu', framed(`<div class="stage"></div>${SCRIPT}`), 'script-only'],
    ['a shell whose menu has the word', framed(SCRIPT, 'App', `<nav>${links('Informetrics')}</nav>`), 'script-only'],
    ['a loading notice', framed(`<p>Loading the page…</p><p>Notes</p>${SCRIPT}`), 'script-only'],
    ['a blank page', '<html><title>Notes</title><body></body></html>', 'stand-in'],
    ['a template with nothing in it', framed(''), 'stand-in'],
    ['a line in any language', framed('<p>Rhowch gynnig arall arni.</p>'), 'stand-in'],
    ['an error that repeats the address', framed(`<p>Methu llwytho ${PATH}</p>`), 'stand-in'],
    ['a long error', framed(`<h1>A database error occurred</h1><p>${TIDES}</p>`), 'stand-in'],
    ['an unsupported browser', framed(`<h1>Please update your browser</h1><p>${TIDES}</p>`), 'stand-in'],
    [
      'a notice that may mean anything',
      framed('<p>This page was removed or is temporarily unavailable.</p>'),
      'stand-in',
    ],
    ['an error in JSON', answer(200, '{"error":"quota"}', { 'content-type': 'application/json' }), 'stand-in'],
  ])('%s is unknown, with a query or without', async (_, standIn, reason) => {
    expect([await next({ [PATH]: standIn }), await next({ [PATH]: standIn }, { hasQuery: false })]).toEqual([
      reason,
      reason,
    ]);
  });

  it('a template that nothing marks is known by the root', async () => {
    const plain = (middle: string) => page('Site', `<p>${TIDES}</p><p>${middle}</p>`);
    const before = { [PATH]: plain(`${PROSE} informetrics`) };
    expect(await next({ [PATH]: plain(''), '/': plain('Home') }, { before })).toBe('stand-in');
  });

  it.each([
    ['wholly new text', framed(`<p>${TIDES}</p>${SCRIPT}`, 'Harbour notes')],
    ['its first half alone', page('Field notes', PROSE)],
    ['a short text in Chinese', framed(`<p>${'港务局每年春天印制潮汐表并张贴在渡口旁边供船员查阅。'.repeat(4)}</p>`)],
    ['a list of links', framed(`<ul>${links(...`${TIDES} ${PROSE}`.split('. '))}</ul>`)],
    ['an article on errors', article('Nothing.', 'Something went wrong: a history') + `<p>${TIDES}</p>`],
  ])('%s is no match', async (_, document) => {
    expect(await next({ [PATH]: document, '/': HOME })).toBe('no-match');
  });

  it('a short page that has the word still matches', async () => {
    expect(await next({ [PATH]: framed('<p>Informetrics: see next term.</p>') })).toBe('match');
  });

  it('a page that was always short can lose its word', async () => {
    const before = { [PATH]: framed('<p>Informetrics meets on Mondays.</p>') };
    expect(await next({ [PATH]: framed('<p>Botany meets on Mondays.</p>') }, { before })).toBe('no-match');
  });

  it('a short post with a deleted comment is still there', async () => {
    const post = (comment: string) => framed(`<p>Informetrics meets on Mondays.</p><p>${comment}</p>`);
    expect(
      await next({ [PATH]: post('This comment has been removed by the author.') }, { before: { [PATH]: post('Hi') } }),
    ).toBe('match');
  });

  it('an edit costs no request for the root', async () => {
    const { visit, asked } = await secondVisit({ [PATH]: article('Nothing more.') });
    expect([resultOf(visit), asked.length, asked.includes('/')]).toEqual(['no-match', 3, false]);
  });
});

describe('one page that the whole site gives', () => {
  const echoing: Answer = (response, request) => send(response, 200, page('Hysbysiad', `Gwaharddwyd ${request.url}`));
  const toGate: Answer = (response, request) =>
    redirect(`/porth?u=${encodeURIComponent(request.url!)}`)(response, request);

  it.each<[string, Routes]>([
    ['in any language', { '/*': BLOCKED }],
    ['that repeats the address', { '/*': echoing }],
    ['behind a redirect', { '/rhybudd': BLOCKED, '/*': redirect('/rhybudd') }],
    ['that has a menu, and remembers the way back', { '/porth*': framed(`<p>${TIDES}</p>`), '/*': toGate }],
  ])('%s is unknown, in the first round and at the root too', async (_, routes) => {
    expect([await next(routes), await resultAt({ '/robots.txt': answer(404), ...routes })]).toEqual([
      'stand-in',
      'stand-in',
    ]);
    expect(await next(routes, { path: '/' })).toBe('stand-in');
  });

  it('is noticed when it starts in the middle of a round', async () => {
    const routes: Routes = { '/a': framed(`<p>${TIDES}</p>`), '/': HOME };
    const { origin } = await site(routes);
    const clock = steppedClock();
    const { visit } = visitor({ hostDelay: 1000 }, { clock });
    const at = (path: string) => ({ url: origin + path, earlier: { finalUrl: origin + path, text: PROSE } });
    expect(resultOf(await visit(at('/a')))).toBe('no-match');
    Object.assign(routes, { '/': BLOCKED, '/b': BLOCKED });
    expect(resultOf(await visit(at('/b')))).toBe('stand-in');
  });

  it('means "not found" where the root works', async () => {
    expect(await next({ '/': HOME, '/*': BLOCKED })).toBe('soft-404');
    expect(await next({ '/': framed('<p>Croeso.</p>'), '/*': framed('<p>Dim yma.</p>') })).toBe('soft-404');
  });

  it.each([400, 406, 418])('with HTTP %i is unknown only if made-up addresses get it too', async (status) => {
    expect(await resultAt({ '/*': answer(status) })).toBe('stand-in');
    expect(await resultAt({ [PATH]: answer(status) })).toBe('client-error');
  });
});

describe('a page that says that the document is gone', () => {
  const OWNER = 'If you can read this, the installation was successful. Replace this file in /var/www.';

  it.each([
    ['removed', framed('<h2>This posting has been deleted by its author.</h2>')],
    ['removed', framed(`<p>Dieser Artikel ist leider nicht mehr verfügbar.</p>${SCRIPT}`)],
    ['removed', framed(`<p>この記事は削除されました</p>${SCRIPT}`)],
    ['soft-404', framed(`<h1>Page not found</h1><p>${TIDES}</p>`)],
    ['suspended', page('Access denied', 'This account has been suspended.')],
    ['default-page', page('Hello', OWNER)],
    ['default-page', page('Welcome to nginx!', `${OWNER} ${PROSE} ${PROSE} ${PROSE}`)],
    ['default-page', answer(403, page('Test Page for the Apache HTTP Server', OWNER))],
    ['parked', `<html data-adblockkey="k"><script>location.replace("/next")</script></html>`],
  ])('is %s, at the root too', async (reason, notice) => {
    expect([await next({ [PATH]: notice }), await next({ '/*': notice }, { path: '/' })]).toEqual([reason, reason]);
  });

  it.each([
    ['a default page', article(`informetrics. ${OWNER}`, 'Why you still see Welcome to nginx!')],
    ['a removal', article('informetrics. This video has been removed.', 'When videos vanish')],
    ['a suspension', article('informetrics', 'Account suspended | The Daily')],
  ])('is not an article about %s', async (_, document) => {
    expect(await next({ [PATH]: document })).toBe('match');
  });
});

describe('a redirect of one document', () => {
  const LIST = framed(`<h1>Papers</h1><ul>${links('Informetrics today', 'Tides', 'Cranes', 'Ferries')}</ul>`);

  it.each<[string, Routes]>([
    ['redirect-to-home', { [PATH]: redirect('/'), '/': HOME }],
    ['redirect-to-home', { [PATH]: redirect('/en/index.html?ref=old'), '/en/*': HOME }],
    ['redirect-to-listing', { [PATH]: redirect('/papers/'), '/papers/': LIST }],
    ['redirect-to-listing', { [PATH]: redirect('/category/science'), '/category/science': LIST }],
  ])('is %s, although that page has the word', async (reason, routes) => {
    expect(await next(routes)).toBe(reason);
  });

  it.each(['/', '/papers/', '/?p=12'])('to %s is a move if the document is there', async (target) => {
    expect(await next({ [PATH]: redirect(target), [target]: framed(`<p>${PROSE} informetrics</p>`) })).toBe('match');
  });

  it('to another document is judged by that one', async () => {
    expect(await next({ [PATH]: redirect('/tides'), '/tides': framed(`<p>${TIDES}</p>`) })).toBe('no-match');
  });

  it("to another host's home page is a short link, if nothing else was ever there", async () => {
    const { port } = await site({ '/': HOME });
    expect(await resultAt({ [PATH]: redirect(`http://project.test:${port}/`) })).toBe('match');
  });
});

describe('a redirect by script', () => {
  const stub = (code: string) => ({ [PATH]: page('Moved', `<script>${code}</script>`), '/new': article() });

  it.each([
    'location.replace("/new")',
    "window.location.href = '/new';",
    '<!--\n document.location = "\\/new"\n//-->',
    'setTimeout(function () { window.location = "/new"; }, 3000);',
  ])('is followed: %s', async (code) => {
    expect(await resultAt(stub(code))).toBe('match');
  });

  it.each(['if (isPhone) location = "/new"', 'function go() { location = "/new" }', 'location = "/new" + tail'])(
    'is not followed where it has conditions: %s',
    async (code) => {
      expect(await next(stub(code))).toBe('stand-in');
    },
  );
});

it.each([200, 503])('a wall with HTTP %i is found behind any amount of hidden text', async (status) => {
  const hidden = `<div style="display:none">${`<p>${PROSE}</p>`.repeat(20)}</div>`;
  const wall = page('Just a moment...', `${hidden}<div class="cf-browser-verification"></div>`);
  expect(await resultAt({ [PATH]: answer(status, wall) })).toBe('bot-wall');
});

it.each(['Content-Length: 9\r\nTransfer-Encoding: chunked', 'Transfer-Encoding: chunked\r\nContent-Length: 99999'])(
  'chunks override a length: %j',
  async (headers) => {
    const paths: string[] = [];
    const origin = await serveRaw((socket, path) => {
      paths.push(path);
      const [status, body] = path === PATH ? [200, article('Nothing.')] : [404, 'No'];
      socket.write(`HTTP/1.1 ${status} X\r\n${headers}\r\n\r\n${body.length.toString(16)}\r\n${body}\r\n0\r\n\r\n`);
    });
    expect(await visitor().result(origin + PATH)).toBe('no-match');
    expect(paths.filter((path) => path === PATH)).toHaveLength(1);
  },
);

it('check knows a shell with a menu', async () => {
  const { origin } = await site({ [PATH]: framed(SCRIPT) });
  const checks = [];
  for await (const { verdict } of checkDocuments([origin + PATH], { allowPrivate: true, env: {} }))
    checks.push(verdict);
  expect(checks).toMatchObject([{ outcome: 'unknown', reason: 'script-only' }]);
});

describe('with no made-up addresses, as in a web archive', () => {
  it.each<[string, Routes]>([
    ['stand-in', { '/*': BLOCKED }],
    ['removed', { [PATH]: framed('<p>This article has been removed.</p>') }],
    ['redirect-to-home', { '/': HOME, '/*': redirect('/') }],
    ['no-match', { [PATH]: framed(`<p>${TIDES}</p>`), '/': HOME }],
  ])('the verdict is still %s', async (reason, routes) => {
    const { visit, earlier } = await secondVisit(routes);
    const wanted = new Set<string>();
    async function captured(url: string) {
      wanted.add(new URL(url).pathname);
      return [visit.reply!, ...visit.others].find((exchange) => exchange.url === url);
    }
    const replayer = createReplayer(settings(), captured, { env: {}, hasMadeUpAddresses: false });
    onTestFinished(() => replayer.close());
    expect(resultOf(await replayer.visit({ url: visit.url, earlier }))).toBe(reason);
    expect([...wanted].filter((path) => path !== PATH && path !== '/')).toEqual([]);
  });
});
