import { text } from 'node:stream/consumers';
import { parseQuery } from '../../src/query/parse.js';
import { createSource } from '../../src/sources/catalog.js';
import { send, serve } from './server.js';
import { TERM, corpus, indexOf, simulatedStudy } from './simulated-search.mjs';
import { VENDORS, type Asked } from './vendors.js';

export const KEY = 'k3y/with+odd=signs';

type Override = [status: number, body: unknown, headers?: object] | undefined | false;

/** A source of one type, and a server that speaks its vendor's protocol. `override` answers in its place. */
export async function vendorServer(
  type: string,
  { size = 30, query: topic = TERM, source = {}, env = undefined as object | undefined } = {},
) {
  const vendor = VENDORS[type]!;
  const documents = corpus({ sites: 10, longest: 120 }).grow(size);
  const search = indexOf(documents);
  const hitOf = ({ url, words }) => ({
    url,
    title: words.slice(0, 6).join(' '),
    id: Number(/(\d+)\.\w+$/.exec(url)![1]),
  });
  const state = {
    searches: [] as Asked[],
    rewrite: (_params: URLSearchParams) => {},
    override: (_asked: Asked, _n: number): Override => undefined,
  };

  const server = await serve(async (request, response) => {
    const { pathname: path, searchParams: params } = new URL(request.url!, 'http://127.0.0.1');
    const asked = { path, params, headers: request.headers, body: JSON.parse((await text(request)) || 'null') };
    state.rewrite(params);
    const query = vendor.query(asked);
    const override = query !== null && state.override(asked, state.searches.push(asked));
    const refusal = vendor.key && vendor.key(asked) !== KEY && vendor.badKey;
    const [status, body, headers] = override || refusal || [200, vendor.answer(asked, search(query ?? '').map(hitOf))];
    send(response, status, typeof body === 'string' || body instanceof Buffer ? body : JSON.stringify(body), {
      ...headers,
    });
  });

  const definition = {
    type,
    url: server.origin,
    requestsPerSecond: 1000,
    ...vendor.source?.(server.origin),
    ...source,
  };
  const made = createSource(definition as any, { dir: '.' });
  const study = simulatedStudy(made, parseQuery(topic), { env: env ?? { [vendor.variable ?? 'NONE']: KEY } });
  study.publish(documents);
  const expected = new Set(documents.map(hitOf).map((hit) => vendor.identity?.(hit) ?? hit.url));
  return Object.assign(state, { server, definition, source: made, study, expected });
}
