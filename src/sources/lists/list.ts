import { z } from 'zod';
import { identifyTyped } from '../../model/url.js';
import { entrySchema, type SourceDescription, type SourceType } from '../source-type.js';
import { previewLists, readFiles, recordList, type UrlList } from './files.js';

const description: SourceDescription = {
  type: 'list',
  kind: 'list',
  summary: 'URLs to watch, which you list yourself',
  needsUrl: false,
};

const schema = entrySchema(description, {
  urls: z
    .array(z.string().refine((text) => identifyTyped(text) !== undefined, 'This is not an http or https address.'))
    .optional()
    .describe('The addresses to visit in every round.'),
  files: z
    .array(z.string().min(1))
    .optional()
    .describe('Files that list more addresses, as text, CSV or a workbook. A path starts from the workspace.'),
}).refine(({ urls, files }) => urls ?? files, 'A list needs "urls" or "files".');

export const list: SourceType = {
  description,
  schema,
  create(definition, dir) {
    const { name, urls = [], files = [] } = schema.parse(definition);

    async function read(): Promise<{ lists: UrlList[]; problem?: string }> {
      const own = { name: '', urls: [...new Set(urls.flatMap((url) => identifyTyped(url) ?? []))] };
      const { lists, problem } = await readFiles(dir, files);
      return { lists: urls.length > 0 || files.length === 0 ? [own, ...lists] : lists, problem };
    }

    return {
      name,
      // A name may change, and the profile must not change with it.
      profile: { kind: 'list', vendor: 'list', index: 'list', scope: 'list', yields: 'page' },
      past: {
        kind: 'list',
        async read() {
          const { lists, problem } = await read();
          return { urls: lists.flatMap((each) => each.urls), problem };
        },
      },
      async search({ log }) {
        const { lists, problem } = await read();
        const logged = log.chunks();
        for (const each of lists) recordList(log, logged, each, true);
        return { finished: problem === undefined, problem, requests: 0 };
      },
      preview: async () => previewLists(await read()),
    };
  },
};
