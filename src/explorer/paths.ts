import { SELECTORS, type Selection } from '../analysis/wording.js';

function withQuery(path: string, values: Readonly<Record<string, string | number | undefined>>): string {
  const given = Object.entries(values).flatMap(([key, value]) => (value === undefined ? [] : [[key, String(value)]]));
  return given.length > 0 ? `${path}?${new URLSearchParams(given as [string, string][]).toString()}` : path;
}

export const reportPath = (topic: string): string => `/topics/${encodeURIComponent(topic)}`;

export const pagesPath = (topic: string, selection: Selection = {}, page?: number): string =>
  withQuery(`${reportPath(topic)}/pages`, { ...selection, page });

export const csvPath = (topic: string, selection: Selection): string =>
  withQuery(`${reportPath(topic)}/pages.csv`, selection);

export const urlPath = (topic: string, id: number): string => `${reportPath(topic)}/urls/${id}`;

export const diffPath = (topic: string, id: number, from?: string, to?: string): string =>
  withQuery(`${urlPath(topic, id)}/diff`, { from, to });

/** What a URL gave in a round: the text that was read, or the body as it was sent. */
export const copyPath = (topic: string, id: number, copy: 'text' | 'original', round: string): string =>
  withQuery(`${urlPath(topic, id)}/${copy}`, { round });

/** The filters in a request's query. A form sends its empty fields too. */
export const selectionIn = (query: Readonly<Record<string, string>>): Selection =>
  Object.fromEntries(
    SELECTORS.flatMap((key) => (query[key]?.trim() ? [[key, key === 'text' ? query[key].trim() : query[key]]] : [])),
  );
