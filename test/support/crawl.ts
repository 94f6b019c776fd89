import { runRound } from '../../src/rounds/collect/round.js';
import { page, send, type Handler } from './server.js';
import { site, watching } from './site.js';

export const linking =
  (...links: string[]): Handler =>
  (request, response) =>
    send(
      response,
      200,
      page(`At ${request.url}`, `About bees. ${links.map((link) => `<a href="${link}">more</a>`).join(' ')}`),
    );
export const file =
  (body: string | Uint8Array): Handler =>
  (_, response) =>
    send(response, 200, body, { 'content-type': 'application/octet-stream' });
export const moved =
  (location: string): Handler =>
  (_, response) =>
    send(response, 301, '', { location });

export async function crawling(pages: Parameters<typeof site>[0], settings = {}, topic = {}) {
  const server = await site(pages);
  const sources = [{ type: 'crawl', urls: [`${server.origin}/`], ...settings }];
  const space = watching([], { sources, ...topic });
  const short = (text: unknown) => String(text).replace(server.origin, '');
  return {
    ...server,
    ...space,
    crawl: async (label = 'r0', options = {}) =>
      (await runRound(space.workspace, 't', { label, ...options })).searches[0]!,
    /** The paths returned in a round, under each chunk's query. */
    async found(label = 'r0') {
      const retrievals = await space.rows('retrievals');
      const chunks = (await space.rows('chunks')).filter(({ round }) => round === label);
      const pathsIn = (id: unknown) => retrievals.filter(({ chunk }) => chunk === id).map(({ url }) => short(url));
      return Object.fromEntries(chunks.map(({ query, chunk }) => [short(query), pathsIn(chunk)]));
    },
  };
}
