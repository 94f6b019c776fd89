import { z } from 'zod';
import { EngineError, defineEngine } from '../engine.js';
import { text } from './fields.js';

const Errors = z.object({ errMsg: text });

const Reply = z.object({
  hitCount: z.number(),
  nextCursorMark: text,
  resultList: z.object({ result: z.array(z.object({ id: z.string(), source: z.string(), title: text })) }),
});

export const europepmc = defineEngine({
  type: 'europepmc',
  summary: 'Papers and preprints in the life sciences, from Europe PMC',
  url: 'https://www.ebi.ac.uk/europepmc/webservices/rest',
  limits: { pageSize: 1000, cursors: true, requestsPerSecond: 2, maxCharacters: 1400, not: 'NOT ' },
  profile: () => ({ index: 'europepmc', scope: 'scholarly', yields: 'landing page' }),

  async page({ query, cursor = '*' }, { url, fetch }) {
    const params = { query, format: 'json', pageSize: 1000, cursorMark: cursor, synonym: false };
    const json = (await fetch(`${url}/search`, { params })).json();
    const { errMsg } = Errors.parse(json);
    if (errMsg) throw new EngineError('unavailable', errMsg);
    const { hitCount, nextCursorMark: next = cursor, resultList } = Reply.parse(json);
    return {
      // A record may gain a DOI later, but its own address never changes.
      results: resultList.result.map(({ source, id, title }) => ({
        url: `https://europepmc.org/article/${source}/${id}`,
        title,
      })),
      cursor: next === cursor ? undefined : next,
      total: hitCount,
      exact: true,
    };
  },
});
