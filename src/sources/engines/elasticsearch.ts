import { z } from 'zod';
import { EngineError, defineEngine, type EngineReply } from '../engine.js';

const PAGE_SIZE = 1000;

const Reply = z.object({
  timed_out: z.boolean().optional(),
  _shards: z.object({ failed: z.number() }).optional(),
  hits: z.object({
    total: z.union([
      z.number().transform((value) => ({ value, relation: 'eq' })),
      z.object({ value: z.number(), relation: z.string() }),
    ]),
    hits: z.array(
      z.object({ _id: z.string().optional(), _source: z.unknown().optional(), sort: z.array(z.unknown()).optional() }),
    ),
  }),
});

/** A field by its dotted name, whether the document nests it or not. */
function fieldOf(source: unknown, name: string): string | undefined {
  const at = (value: unknown, key: string): unknown => (value instanceof Object ? Reflect.get(value, key) : undefined);
  const [value] = [at(source, name) ?? name.split('.').reduce(at, source)].flat();
  return typeof value === 'string' ? value : undefined;
}

/** A key is either `user:password` or an API key. */
const authorization = (key: string): string =>
  key.includes(':') ? `Basic ${Buffer.from(key).toString('base64')}` : `ApiKey ${key}`;

export const elasticsearch = defineEngine({
  type: 'elasticsearch',
  summary: 'Your own Elasticsearch or OpenSearch index; its url ends in the name of the index',
  key: { variable: 'ELASTICSEARCH_API_KEY', required: false },
  limits: { pageSize: PAGE_SIZE, cursors: true, requestsPerSecond: 10, not: '-' },
  settings: z.object({
    urlField: z.string().min(1).default('url').describe("The field that holds a document's URL."),
    fields: z.array(z.string()).min(1).optional().describe("The fields to search. The default is the index's own."),
    sortField: z
      .string()
      .min(1)
      .optional()
      .describe('A sortable field that no two documents share. The default is the URL.'),
  }),
  profile: (url) => ({ index: url, scope: url, yields: 'page' }),

  async page({ query, cursor }, { url, key, settings: { urlField, fields, sortField }, fetch }) {
    const sortBy = (field: string): Promise<EngineReply> =>
      fetch(`${url}/_search`, {
        headers: { Authorization: key && authorization(key) },
        json: {
          query: { simple_query_string: { query, fields, default_operator: 'and' } },
          size: PAGE_SIZE,
          sort: [{ [field]: 'asc' }],
          search_after: cursor && (JSON.parse(cursor) as unknown),
          track_total_hits: true,
          _source: [urlField, 'title'],
        },
      });
    let reply = await sortBy(sortField ?? urlField);
    // A URL that was mapped as text can be sorted only by its `keyword` form.
    if (reply.status === 400 && !sortField && /fielddata/i.test(reply.text))
      reply = await sortBy(`${urlField}.keyword`);

    const {
      timed_out: late,
      _shards: shards,
      hits: { total, hits },
    } = Reply.parse(reply.json());
    if (late || shards?.failed) throw new EngineError('unavailable', late ? 'the search timed out' : 'a shard failed');
    return {
      results: hits.map((hit) => ({
        url: fieldOf(hit._source, urlField) ?? hit._id ?? '',
        title: fieldOf(hit._source, 'title'),
      })),
      cursor: hits.length < PAGE_SIZE ? undefined : JSON.stringify(hits.at(-1)?.sort),
      total: total.value,
      exact: total.relation === 'eq',
    };
  },
});
