// Each vendor's protocol, with replies in the shape that it documents.

export interface Asked {
  path: string;
  params: URLSearchParams;
  headers: Record<string, any>;
  body: any;
}

export interface Hit {
  url: string;
  title: string;
  id: number;
}

type Reply = [status: number, body: unknown];

export interface Vendor {
  source?: (origin: string) => object;
  variable?: string;
  /** The key that a request carries. */
  key?: (asked: Asked) => string | null | undefined;
  query: (asked: Asked) => string | null;
  answer: (asked: Asked, hits: Hit[]) => unknown;
  /** The URL that a hit is known by, where that is not its own. */
  identity?: (hit: Hit) => string;
  /** Parameters that turn off spelling correction, safe search and the hiding of duplicates. */
  switches?: Record<string, string>;
  badKey?: Reply;
  spent?: Reply;
  throttled?: Reply;
  /** A failure that is sent as a success. */
  hidden?: unknown;
}

const number = ({ params }: Asked, name: string) => Number(params.get(name));
const param = (name: string) => (asked: Asked) => asked.params.get(name);
const braveError = (status: number, code: string): Reply => [
  status,
  { type: 'ErrorResponse', error: { status, code } },
];
const afterCursor = (cursor: string | null) => (cursor === '*' ? 0 : Number(cursor));

export const VENDORS: Record<string, Vendor> = {
  searxng: {
    source: () => ({ engine: 'web' }),
    query: param('q'),
    switches: { safesearch: '0', language: 'all', engines: 'web' },
    answer(asked, hits) {
      const names = ['web', 'duckduckgo'];
      if (asked.path === '/config') return { engines: names.map((name) => ({ name, enabled: true, paging: true })) };
      const start = (number(asked, 'pageno') - 1) * 10;
      const results = hits
        .slice(0, 100)
        .slice(start, start + 10)
        .map(({ url, title }) => ({ url, title, content: title, publishedDate: null }));
      return { query: asked.params.get('q'), results, unresponsive_engines: [] };
    },
    hidden: { results: [], unresponsive_engines: [['web', 'CAPTCHA']] },
  },

  brave: {
    variable: 'BRAVE_API_KEY',
    key: ({ headers }) => headers['x-subscription-token'],
    query: param('q'),
    switches: { spellcheck: 'false', safesearch: 'off' },
    answer(asked, hits) {
      const start = number(asked, 'offset') * 20;
      const results = hits.slice(start, start + 20).map(({ url, title }) => ({ url, title, description: title }));
      const query = {
        original: asked.params.get('q'),
        more_results_available: Math.min(200, hits.length) > start + 20,
      };
      return { type: 'search', query, ...(results.length > 0 && { web: { results } }) };
    },
    badKey: braveError(422, 'SUBSCRIPTION_TOKEN_INVALID'),
    spent: braveError(429, 'QUOTA_LIMITED'),
    throttled: braveError(429, 'RATE_LIMITED'),
    hidden: {
      type: 'search',
      query: { original: 'a', altered: 'b' },
      web: { results: [{ url: 'http://b.example/' }] },
    },
  },

  mojeek: {
    variable: 'MOJEEK_API_KEY',
    key: param('api_key'),
    query: param('q'),
    switches: { clufmt: '0', si: '0', safe: '0' },
    // The smallest plan gives ten results, however many are asked for.
    answer(asked, hits) {
      const results = hits
        .slice(number(asked, 's') - 1)
        .slice(0, 10)
        .map(({ url, title }) => ({ url, title, desc: title }));
      return { response: { status: 'OK', head: { results: hits.length, exact: true }, results } };
    },
    badKey: [200, { response: { status: 'ERROR: Invalid API key' } }],
    spent: [200, { response: { status: 'ERROR: Daily Limit Reached' } }],
    hidden: { response: { status: 'ERROR: Search failed', results: [] } },
  },

  serpapi: {
    variable: 'SERPAPI_API_KEY',
    key: param('api_key'),
    query: param('q'),
    switches: { filter: '0', nfpr: '1', safe: 'off' },
    answer(asked, hits) {
      const start = number(asked, 'start');
      const results = hits
        .slice(0, 200)
        .slice(start, start + 10)
        .map(({ url, title }) => ({ link: url, title, snippet: title }));
      const search_metadata = { status: 'Success' };
      if (results.length === 0)
        return { search_metadata, search_information: { organic_results_state: 'Fully empty' }, error: 'No results.' };
      const search_information = {
        total_results: hits.length * 40,
        organic_results_state: 'Results for exact spelling',
      };
      const serpapi_pagination = { next: hits.length > start + 10 ? 'http://next.example/' : undefined };
      return { search_metadata, search_information, organic_results: results, serpapi_pagination };
    },
    badKey: [401, { error: 'Invalid API key.' }],
    spent: [429, { error: 'Your account has run out of searches.' }],
    hidden: { search_metadata: { status: 'Error' }, error: 'We could not get valid results.' },
  },

  serper: {
    variable: 'SERPER_API_KEY',
    key: ({ headers }) => headers['x-api-key'],
    query: ({ body }) => body.q,
    switches: { autocorrect: 'false' },
    answer: ({ body }, hits) => ({
      organic: hits
        .slice(0, 200)
        .slice((body.page - 1) * 10, body.page * 10)
        .map(({ url, title }) => ({ link: url, title })),
    }),
    badKey: [403, { message: 'Unauthorized.', statusCode: 403 }],
    spent: [400, { message: 'Not enough credits', statusCode: 400 }],
    hidden: { organic: [{ link: '/goto?url=abc', title: 'A' }] },
  },

  marginalia: {
    variable: 'MARGINALIA_API_KEY',
    key: ({ headers }) => headers['api-key'],
    query: (asked) => asked.params.get('query')!.replace('site:*.', 'site:'),
    switches: { dc: '100', nsfw: '0' },
    answer: (asked, hits) => ({
      page: 1,
      pages: 1,
      results: number(asked, 'page') > 1 ? [] : hits.slice(0, 100).map(({ url, title }) => ({ url, title })),
    }),
    badKey: [401, ''],
    spent: [429, 'Daily Limit Exceeded'],
    throttled: [429, 'QPM Limit Exceeded'],
  },

  mediawiki: {
    query: param('srsearch'),
    identity: ({ id }) => `http://wiki.example/wiki/Bee%27s_(${id})/%C3%A9:%26`,
    answer(asked, hits) {
      if (asked.params.has('meta'))
        return { query: { general: { server: '//wiki.example', articlepath: '/wiki/$1' } } };
      const start = number(asked, 'sroffset');
      const search = hits
        .slice(start, start + 50)
        .map(({ id }) => ({ ns: 0, title: `Bee's (${id})/é:&`, pageid: id, snippet: '' }));
      return {
        ...(hits.length > start + 50 && { continue: { sroffset: start + 50 } }),
        query: { searchinfo: { totalhits: hits.length }, search },
      };
    },
    throttled: [200, { error: { code: 'ratelimited', info: 'Slow down.' } }],
    hidden: {
      warnings: { search: { warnings: 'The search timed out, only partial results are available.' } },
      query: { search: [] },
    },
  },

  arquivo: {
    query: param('q'),
    switches: { dedupValue: '-1' },
    // Each page was captured twice.
    answer(asked, hits) {
      const captures = hits.flatMap(({ url, title }) =>
        ['20080102030405', '20120102030405'].map((tstamp) => ({ originalURL: url, title, tstamp })),
      );
      const end = number(asked, 'offset') + 100;
      // With duplicates shown, the older back end never links to a next page.
      return { estimated_nr_results: captures.length, response_items: captures.slice(end - 100, end) };
    },
    hidden: { estimated_nr_results: 0, next_page: 'http://next.example/', response_items: [] },
  },

  europepmc: {
    query: param('query'),
    switches: { synonym: 'false' },
    identity: ({ id }) => `https://europepmc.org/article/MED/${id}`,
    answer({ params }, hits) {
      const start = afterCursor(params.get('cursorMark'));
      const result = hits.slice(start, start + 100).map(({ id, title }) => ({ id: String(id), source: 'MED', title }));
      return { hitCount: hits.length, nextCursorMark: String(start + result.length), resultList: { result } };
    },
    hidden: { errCode: 404, errMsg: 'Invalid query' },
  },

  openalex: {
    variable: 'OPENALEX_API_KEY',
    key: param('api_key'),
    query: param('search.title_and_abstract.exact'),
    identity: ({ id, url }) => (id % 2 ? url : `https://doi.org/10.5555/${id}`),
    answer({ params }, hits) {
      const start = afterCursor(params.get('cursor'));
      const results = hits.slice(start, start + 100).map(({ id, url, title }) => ({
        id: `https://openalex.org/W${id}`,
        doi: id % 2 ? null : `https://doi.org/10.5555/${id}`,
        display_name: title,
        primary_location: { landing_page_url: url },
      }));
      return { meta: { count: hits.length, next_cursor: results.length > 0 ? String(start + 100) : null }, results };
    },
    badKey: [401, { error: 'Invalid API key' }],
    hidden: {
      meta: { count: 1, db_response_time_ms: 5012, next_cursor: null },
      results: [{ id: 'http://a.example/' }],
    },
  },

  you: {
    variable: 'YOU_API_KEY',
    key: ({ headers }) => headers['x-api-key'],
    query: param('query'),
    switches: { safesearch: 'off' },
    answer(asked, hits) {
      const start = number(asked, 'offset') * number(asked, 'count');
      const web = hits.slice(start, start + 100).map(({ url, title }) => ({ url, title, description: title }));
      return { results: { ...(web.length > 0 && { web }), news: [{ url: 'http://news.example/' }] }, metadata: {} };
    },
    badKey: [401, { detail: 'Invalid or expired API key' }],
  },

  opensearch: {
    source: (origin) => ({ url: `${origin}/description.xml?apikey={key}`, cap: 100 }),
    variable: 'OPENSEARCH_API_KEY',
    key: param('apikey'),
    badKey: [403, 'Wrong key'],
    query: param('q'),
    answer(asked, hits) {
      if (asked.path === '/description.xml') {
        return `<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/"><Url type="text/html" template="/?q={searchTerms}"/>
          <Url type="application/atom+xml" indexOffset="0" template="/feed?q={searchTerms}&amp;from={startIndex?}&amp;box={geo:box?}&amp;apikey=${encodeURIComponent(asked.params.get('apikey')!)}"/></OpenSearchDescription>`;
      }
      const entries = hits
        .slice(0, 100)
        .slice(number(asked, 'from'))
        .slice(0, 25)
        .map(
          ({ url, title }) => `<entry><title>${title}</title><link rel="edit" href="/e"/><link href="${url}"/></entry>`,
        );
      return `<feed xmlns="http://www.w3.org/2005/Atom" xmlns:os="http://a9.com/-/spec/opensearch/1.1/">
        <os:totalResults>${hits.length >> 1}</os:totalResults>${entries.join('')}</feed>`;
    },
    hidden: '<rss><channel><item><link>http://a.example/</link></item><item><link>http://b.ex',
  },

  elasticsearch: {
    source: (origin) => ({ url: `${origin}/pages`, urlField: 'page.url' }),
    variable: 'ELASTICSEARCH_API_KEY',
    key: ({ headers }) => headers.authorization?.replace('ApiKey ', ''),
    query: ({ body }) => body.query.simple_query_string.query,
    answer({ body: { size, search_after: [after] = [''] } }, hits) {
      const page = hits
        .filter(({ url }) => url > after)
        .sort((a, b) => (a.url < b.url ? -1 : 1))
        .slice(0, size);
      const found = page.map(({ id, url, title }) => ({
        _id: String(id),
        _source: { page: { url }, title },
        sort: [url],
      }));
      return {
        timed_out: false,
        _shards: { failed: 0 },
        hits: { total: { value: hits.length, relation: 'eq' }, hits: found },
      };
    },
    badKey: [401, { error: 'security_exception' }],
    hidden: { timed_out: false, _shards: { failed: 1 }, hits: { total: { value: 0, relation: 'eq' }, hits: [] } },
  },
};
