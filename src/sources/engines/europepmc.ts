import { z } from 'zod';
import { EngineError, defineEngine } from '../engine.js';
import { searchIn, text, withoutMarkup } from './fields.js';

/** A full record is large, and a thousand of them take too long. */
const PAGE_SIZE = 250;

const Errors = z.object({ errMsg: text });

const Reply = z.object({
  hitCount: z.number(),
  nextCursorMark: text,
  resultList: z.object({
    result: z.array(z.object({ id: z.string(), source: z.string(), title: text, abstractText: text })),
  }),
});

export const europepmc = defineEngine({
  type: 'europepmc',
  summary: 'Papers and preprints in the life sciences, from Europe PMC',
  url: 'https://www.ebi.ac.uk/europepmc/webservices/rest',
  limits: {
    pageSize: PAGE_SIZE,
    cursors: true,
    requestsPerSecond: 2,
    maxCharacters: 1400,
    not: 'NOT ',
    or: 'bracketed',
  },
  settings: z.object({ searchIn: searchIn.optional() }),
  profile: () => ({ index: 'europepmc', scope: 'scholarly', yields: 'landing page' }),

  async page({ query, cursor = '*' }, { url, settings, fetch }) {
    const params = {
      query: settings.searchIn === 'abstracts' ? `TITLE_ABS:(${query})` : query,
      format: 'json',
      resultType: 'core',
      pageSize: PAGE_SIZE,
      cursorMark: cursor,
      synonym: false,
    };
    const json = (await fetch(`${url}/search`, { params })).json();
    const { errMsg } = Errors.parse(json);
    if (errMsg) throw new EngineError('unavailable', errMsg);
    const { hitCount, nextCursorMark: next = cursor, resultList } = Reply.parse(json);
    return {
      // A record may gain a DOI later, but its own address never changes.
      results: resultList.result.map(({ source, id, title, abstractText = '' }) => ({
        url: `https://europepmc.org/article/${source}/${id}`,
        title: title && withoutMarkup(title),
        abstract: withoutMarkup(abstractText),
      })),
      // Its own pages are behind a bot wall, or are empty until their scripts run.
      download: false,
      cursor: next === cursor ? undefined : next,
      total: hitCount,
      exact: true,
    };
  },
});
