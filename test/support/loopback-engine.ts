import { page, send, serve } from './server.js';
import { corpus, indexOf } from './simulated-search.mjs';
import { vendorServer } from './vendor-server.js';
import { VENDORS } from './vendors.js';

/** Pages on one loopback site, and an engine on Brave's protocol that has those in `held`, and shows what `filter` leaves. */
export async function loopbackEngine(size: number) {
  const byPath = new Map<string, string[]>();
  const site = await serve((request, response) => {
    const words = byPath.get(request.url!);
    return words
      ? send(response, 200, page(words.slice(0, 6).join(' '), words.slice(6).join(' ')))
      : send(response, 404);
  });
  const documents = corpus({ longest: 120 })
    .grow(size)
    .map((document, n) => ({ ...document, url: `${site.origin}/${n}` }));
  documents.forEach(({ words }, n) => byPath.set(`/${n}`, words));

  const vendor = await vendorServer('brave');
  const engine = {
    documents,
    byPath,
    held: documents,
    filter: (hits, _query: string) => hits,
    source: vendor.definition,
  };
  vendor.override = (asked) => {
    const query = asked.params.get('q')!;
    const hits = engine.filter(indexOf(engine.held)(query), query);
    return [
      200,
      VENDORS.brave!.answer(
        asked,
        hits.map(({ url, words }) => ({ url, title: words.slice(0, 6).join(' ') })),
      ),
    ];
  };
  return engine;
}
