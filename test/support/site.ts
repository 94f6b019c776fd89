import { workspaceAt, type WorkspaceSettings } from '../../src/workspace/workspace.js';
import { Study } from '../../src/analysis/study.js';
import { ArchiveReader } from '../../src/archive/reader.js';
import { join } from 'node:path';
import { rowsOf } from './archive.js';
import { LOOPBACK, cli } from './cli.js';
import { page, send, serve, type Handler } from './server.js';

const FILLER = 'The society keeps notes on hives, forage and the weather of each season. '.repeat(4);

export const article = (words: string) => page('Field notes', `${FILLER} ${words} ${FILLER}`);

/** A site whose pages a test sets by path: words for an article, a status, or a handler. Other paths are 404. */
export async function site(pages: Record<string, string | number | Handler> = {}) {
  const server = await serve((request, response) => {
    const entry = pages[request.url!] ?? 404;
    if (typeof entry === 'function') return entry(request, response);
    return typeof entry === 'number' ? send(response, entry) : send(response, 200, article(entry));
  });
  return {
    ...server,
    pages,
    urls: Object.keys(pages).map((path) => server.origin + path),
    times: (path: string) => server.asked.filter((asked) => asked === path).length,
  };
}

/** A workspace with the topic `t`, which watches these URLs for the word `bees`. */
export function watching(urls: string[], overrides: object = {}, options: WorkspaceSettings = {}) {
  const space = cli();
  const define = (more: object) =>
    space.topic('t', { query: 'bees', sources: [{ type: 'list', urls }], fetch: LOOPBACK, ...overrides, ...more });
  define({});
  const archive = join(space.dir, 'archive', 't');
  async function rows(table: string) {
    const reader = new ArchiveReader(archive);
    return rowsOf(new Study(reader), table).finally(() => reader.close());
  }
  return {
    ...space,
    define,
    archive,
    rows,
    workspace: workspaceAt(space.dir, { env: {}, ...options }),
    /** A column of the observations, for one round, in the order of the URLs. */
    async seen(round: string, column = 'outcome') {
      const all = await rows('observations');
      return urls.map((url) => all.find((row) => row.round === round && row.url === url)?.[column]);
    },
  };
}
