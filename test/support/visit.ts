import type { IncomingMessage, ServerResponse } from 'node:http';
import { onTestFinished } from 'vitest';
import { systemClock, type Clock } from '../../src/system/clock.js';
import type { FetchSettings, Visit, VisitRequest, VisitSettings } from '../../src/model/visit.js';
import { createVisitor, type VisitorOptions } from '../../src/visit/visitor.js';
import { loopback } from './fetch.js';
import { page, send, serve } from './server.js';

export const settings = (fetch: Partial<FetchSettings> = {}): VisitSettings => ({
  query: 'informetrics',
  match: 'words',
  render: false,
  fetch: { hostDelay: 0, timeout: 30_000, secondAttempt: 300_000, allowPrivate: true, maxBytes: 10_000_000, ...fetch },
});

/** A visitor that closes when the test ends, and for which every name is the loopback address. */
export function visitor(fetch: Partial<FetchSettings> = {}, options: Partial<VisitorOptions> = {}, render = false) {
  const made = createVisitor(
    { ...settings(fetch), render },
    { env: {}, clock: systemClock, lookup: loopback, ...options },
  );
  onTestFinished(() => made.close());
  const visit = (request: VisitRequest) => made.visit(request);
  return { ...made, visit, result: async (url: string) => resultOf(await visit({ url })) };
}

/** A visit's reason, or its outcome where it has none. */
export const resultOf = ({ verdict }: Visit) => verdict.reason ?? verdict.outcome;

/** A clock that moves only when it is slept on. */
export function steppedClock() {
  let time = Date.UTC(2026, 0, 1);
  const clock: Clock & { start: number } = {
    start: time,
    now: () => time,
    async sleep(ms) {
      time += ms;
    },
  };
  return clock;
}

export type Answer = (response: ServerResponse, request: IncomingMessage) => unknown;
export type Routes = Record<string, Answer | string>;

export const answer =
  (status: number, body: string | Uint8Array = '', headers = {}): Answer =>
  (response) =>
    send(response, status, body, headers);
export const redirect = (location: string, headers = {}) => answer(302, '', { location, ...headers });

/** Serves routes by path. A string is a page, a key that ends in `*` is a prefix, and all else is a 404. */
export const site = (routes: Routes) =>
  serve((request, response) => {
    const path = request.url!;
    const prefix = Object.keys(routes).find((key) => key.endsWith('*') && path.startsWith(key.slice(0, -1)));
    const route = routes[path] ?? routes[prefix ?? ''] ?? answer(404, 'Not found');
    (typeof route === 'string' ? answer(200, route) : route)(response, request);
  });

export const PROSE = [
  'Counting what scholars write and cite began long before there were computers to do it.',
  'Early librarians noticed that a few journals carried most of the papers on any subject.',
  'Others saw that a few authors wrote most of them, and that the rest wrote one or two each.',
  'These skewed shapes turned up again in word lists, in city sizes and in links between sites.',
  'Each finding was named after its finder, and each was later shown to be the same law.',
  'The field that grew from them now advises funders, editors and those who build search engines.',
].join(' ');

/** A real page, which holds the query's word unless `middle` replaces it. */
export const article = (middle = 'This is informetrics.', title = 'Field notes') =>
  page(title, `${PROSE} ${middle} ${PROSE}`);

export const PATH = '/papers/informetrics';

/** The result of visiting one path of a new site. */
export const resultAt = async (routes: Routes, path = PATH) => visitor().result((await site(routes)).origin + path);
