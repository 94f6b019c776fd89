import { z } from 'zod';
import { identifyTyped } from '../../model/url.js';
import { entrySchema, type SourceDescription, type SourceType } from '../source-type.js';

const description: SourceDescription = {
  type: 'list',
  kind: 'list',
  summary: 'URLs to watch, which you list yourself',
  needsUrl: false,
};

const schema = entrySchema(description, {
  urls: z
    .array(z.string().refine((text) => identifyTyped(text) !== undefined, 'This is not an http or https address.'))
    .describe('The addresses to visit in every round.'),
});

export const list: SourceType = {
  description,
  schema,
  create(definition) {
    const { name, urls } = schema.parse(definition);
    return {
      name,
      profile: { kind: 'list', vendor: 'list', index: name, scope: name, yields: 'page' },
      async search({ log }) {
        const identities = new Set(urls.flatMap((url) => identifyTyped(url) ?? []));
        const retrievals = [...identities].map((url, i) => ({ rank: i + 1, url }));
        const chunk = log.chunks()[0] ?? { id: log.open({ purpose: 'search', query: '' }), finished: false };
        if (!chunk.finished) log.record(chunk.id, { retrievals, state: { finished: true } });
        return { finished: true, requests: 0 };
      },
    };
  },
};
