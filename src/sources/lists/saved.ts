import { z } from 'zod';
import { isoDay } from '../../system/clock.js';
import { DAY } from '../../system/duration.js';
import type { SearchLog } from '../../model/search-log.js';
import { entrySchema, type SourceDescription, type SourceType } from '../source-type.js';
import { digestIn, previewLists, readFiles, recordList, type UrlList } from './files.js';

const description: SourceDescription = {
  type: 'saved',
  kind: 'list',
  summary: 'Results that you save by hand before each round, from an engine that has no API',
  needsUrl: false,
};

const schema = entrySchema(description, {
  files: z
    .array(z.string().min(1), {
      error: 'List the files or folders that you save the results in, such as ["lists/google"].',
    })
    .min(1)
    .describe(
      'The files, or folders of files, that hold the results: one for each query. A path starts from the workspace.',
    ),
  complete: z
    .boolean()
    .default(false)
    .describe('Whether the files hold every result. Only then can a page count as forgotten.'),
  cap: z
    .int()
    .positive()
    .optional()
    .describe('The most results that one query gives. A file with so many is not whole.'),
  maxAgeDays: z.number().positive().default(7).describe('A file saved longer ago than this is not read.'),
  index: z.string().min(1).default('saved by hand').describe('Whose index answered, such as "google".'),
  scope: z
    .string()
    .min(1)
    .default('web')
    .describe('What was searched: "web", "scholarly", or the name of a collection.'),
  country: z.string().min(1).optional().describe('The country that was searched from.'),
  language: z.string().min(1).optional().describe('The language that was searched in.'),
});

/** The digests of all the files that earlier rounds read. A copy or a checkout makes an old file look new. */
function usedBefore(log: SearchLog): Set<unknown> {
  const digests = new Set<unknown>();
  for (let back = 1; ; back += 1) {
    const chunks = log.previousChunks(back);
    if (chunks.length === 0) return digests;
    for (const chunk of chunks) digests.add(digestIn(chunk));
  }
}

const readBefore = ({ name }: UrlList, now: number): string =>
  `${name} is the file that an earlier round read. ` +
  `Save the results again; if they are the same, add a line such as "# ${isoDay(now)}".`;

export const saved: SourceType = {
  description,
  schema,
  create(definition, dir) {
    const { name, files, complete, cap, maxAgeDays, index, scope, country, language } = schema.parse(definition);

    function tooOld({ name: file, savedAt = 0 }: UrlList, now: number): string | undefined {
      if (now - savedAt <= maxAgeDays * DAY) return undefined;
      return (
        `${file} was saved on ${isoDay(savedAt)}, which is too long ago for this round. ` +
        'Save the results again, or move it away.'
      );
    }

    return {
      name,
      profile: { kind: 'engine', vendor: 'saved', index, scope, country, language, yields: 'page' },

      async search({ log, clock }) {
        const { lists, problem } = await readFiles(dir, files);
        const problems = [problem];
        const logged = log.chunks();
        const used = usedBefore(log);
        function whyStale(list: UrlList): string | undefined {
          if (used.has(list.digest)) return readBefore(list, clock.now());
          const isRecorded = logged.some((chunk) => digestIn(chunk) === list.digest);
          return isRecorded ? undefined : tooOld(list, clock.now());
        }
        for (const list of lists) {
          const stale = whyStale(list);
          const isCapped = list.urls.length >= (cap ?? Infinity);
          if (stale) problems.push(stale);
          else recordList(log, logged, list, complete && !isCapped);
          if (isCapped) problems.push(`${list.name} reaches the cap. Split its query, and save a file for each part.`);
        }
        if (!complete) problems.push('The saved lists may not hold every result. If they do, set "complete": true.');
        const first = problems.find(Boolean);
        return { finished: first === undefined, problem: first, requests: 0 };
      },

      async preview({ clock }) {
        const { lists, problem } = await readFiles(dir, files);
        return previewLists({
          lists,
          problem: problem ?? lists.map((list) => tooOld(list, clock.now())).find(Boolean),
        });
      },
    };
  },
};
