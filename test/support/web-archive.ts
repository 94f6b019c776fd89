import { hash } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { send, serve } from './server.js';

export type Dialect = 'wayback' | 'pywb';

export interface Capture {
  url: string;
  /** Any start of a timestamp. It is filled up to the 15th of June. */
  at: string;
  status?: number;
  body?: string | Buffer;
  location?: string;
  headers?: Record<string, string>;
}

const ROWS_IN_A_PAGE = 5;

const keyOf = (url: string) => url.toLowerCase().replace(/^https?:\/\/(www\.)?|:80(?=\/)|\/$/g, '');
const timeOf = (stamp: string) => Date.parse(stamp.replace(/(....)(..)(..)(..)(..)(..)/, '$1-$2-$3T$4:$5:$6Z'));

/** A web archive on loopback. `intercept` may answer a request in its place, and then returns true. */
export async function webArchive(dialect: Dialect, captures: Capture[], path = '/old') {
  const isWayback = dialect === 'wayback';
  const prefix = isWayback ? '/web' : path;
  const bodies = new Set<string>();
  const rows = captures
    .map(({ at, status = 200, body = '', ...rest }) => ({
      ...rest,
      status,
      body,
      timestamp: at + '20000615120000'.slice(at.length),
    }))
    .sort((a, b) => keyOf(a.url).localeCompare(keyOf(b.url)) || a.timestamp.localeCompare(b.timestamp))
    .map((row) => {
      const digest = hash('sha1', row.body);
      const isRevisit = row.body.length > 0 && bodies.has(keyOf(row.url) + digest);
      bodies.add(keyOf(row.url) + digest);
      return {
        ...row,
        digest,
        mime: isRevisit ? 'warc/revisit' : 'text/html',
        listed: isRevisit ? '-' : `${row.status}`,
      };
    });

  function index(query: URLSearchParams, response: ServerResponse) {
    const key = keyOf(query.get('url')!);
    const isWanted = (url: string) =>
      query.get('matchType') === 'host' ? keyOf(url).split('/')[0] === key.split('/')[0] : keyOf(url) === key;
    const found = rows.filter(
      ({ url, timestamp }) => isWanted(url) && timestamp >= query.get('from')! && timestamp <= query.get('to')!,
    );
    if (!isWayback) {
      const lines = found.map(({ url, timestamp, mime, digest, listed }) =>
        JSON.stringify({ timestamp, url, mime, digest, ...(listed !== '-' && { status: listed }) }),
      );
      return send(response, 200, lines.map((line) => `${line}\n`).join(''), { 'content-type': 'text/x-ndjson' });
    }
    const start = Number(query.get('resumeKey') ?? 0);
    const end = start + ROWS_IN_A_PAGE;
    const table = found
      .slice(start, end)
      .map((row) => [keyOf(row.url), row.timestamp, row.url, row.mime, row.listed, row.digest, '-']);
    if (table.length > 0)
      table.unshift(['urlkey', 'timestamp', 'original', 'mimetype', 'statuscode', 'digest', 'length']);
    if (end < found.length) table.push([], [`${end}`]);
    send(response, 200, JSON.stringify(table), { 'content-type': 'application/json' });
  }

  function replay(stamp: string, url: string, response: ServerResponse) {
    const distance = (row: { timestamp: string }) => Math.abs(timeOf(row.timestamp) - timeOf(stamp));
    const [row] = rows.filter((each) => keyOf(each.url) === keyOf(url)).sort((a, b) => distance(a) - distance(b));
    if (!row) return send(response, 404, 'Nothing is archived here.');
    const inside = (target: string) => `${prefix}/${row.timestamp}id_/${target}`;
    if (isWayback && row.timestamp !== stamp) return send(response, 302, '', { location: inside(row.url) });
    send(response, row.status, row.body, {
      'memento-datetime': new Date(timeOf(row.timestamp)).toUTCString(),
      link: `<${row.url}>; rel="original", <${server.origin}${prefix}/${row.url}>; rel="timegate"`,
      ...(row.location && { location: isWayback ? inside(row.location) : row.location }),
      ...row.headers,
    });
  }

  const hooks = { intercept: (_request: IncomingMessage, _response: ServerResponse): unknown => false };
  const server = await serve((request, response) => {
    if (hooks.intercept(request, response)) return;
    const { pathname, searchParams } = new URL(request.url!, 'http://archive');
    if (pathname === (isWayback ? '/cdx/search/cdx' : `${path}/cdx`)) return index(searchParams, response);
    // pywb answers for a collection that it does not have as for an empty one.
    if (!isWayback && pathname.endsWith('/cdx')) return send(response, 200);
    const [, stamp, url] = new RegExp(`^${prefix}/(\\d{14})id_/(.+)$`).exec(request.url!) ?? [];
    return stamp ? replay(stamp, url!, response) : send(response, 404);
  });
  return Object.assign(hooks, server, {
    setting: { type: dialect, url: server.origin + (isWayback ? '' : path) },
    downloads: () => server.asked.filter((asked) => asked.includes('id_/')),
    lookUps: () => server.asked.filter((asked) => asked.includes('/cdx?')),
  });
}

/** A clock whose waits take no time, and are added to it. */
export function instantClock(start = '2025-03-01') {
  let now = Date.parse(start);
  return {
    now: () => now,
    async sleep(ms: number, signal?: AbortSignal) {
      signal?.throwIfAborted();
      now += ms;
    },
  };
}
