import { once } from 'node:events';
import { readFileSync, readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { need } from './measure.mjs';

const MANUALS = {
  '/usr/share/doc/python3.11/html': 'python3.11-doc',
  '/usr/share/doc/postgresql-doc-15/html': 'postgresql-doc-15',
};

/** Each real page, cut in two where a line can be put into its body. */
function realPages() {
  const files = Object.entries(MANUALS).flatMap(([dir, debianPackage]) =>
    readdirSync(need(dir, debianPackage), { recursive: true })
      .filter((name) => name.endsWith('.html'))
      .sort((a, b) => a.localeCompare(b, 'en'))
      .map((name) => join(dir, name)),
  );
  return files.map((file) => {
    const bytes = readFileSync(file);
    const end = bytes.lastIndexOf('</body>');
    return [bytes.subarray(0, end), bytes.subarray(end)];
  });
}

/**
 * Serves real manual pages from many loopback addresses, which Linux has. Each URL's page gets a line of its own, so
 * that storing a text once gains us nothing.
 */
export async function loopbackWeb({ hosts, pages: count, latency = 0, etags = true }) {
  const pages = realPages();
  const web = { requests: 0, bytes: 0 };

  function answer(request, response) {
    const n = Number(/^\/manual\/(\d+)\.html$/.exec(request.url)?.[1] ?? NaN);
    if (!(n < count)) return response.writeHead(404, { 'content-type': 'text/plain' }).end('Not found');
    const validator = etags && { etag: `"${n}"` };
    if (etags && request.headers['if-none-match'] === validator.etag) return response.writeHead(304, validator).end();
    // A stride that shares no factor with the count spreads large pages evenly.
    const [start, end] = pages[(n * 7919) % pages.length];
    const body = Buffer.concat([start, Buffer.from(`<p>Copy ${n}</p>`), end]);
    web.bytes += body.length;
    response.writeHead(200, {
      'content-type': 'text/html; charset=utf-8',
      'content-length': body.length,
      ...validator,
    });
    response.end(body);
  }

  function handle(request, response) {
    web.requests += 1;
    if (latency > 0) setTimeout(answer, latency, request, response);
    else answer(request, response);
  }

  const origins = [];
  for (let n = 0; n < hosts; n += 1) {
    const address = `127.1.${n >> 7}.${1 + (n & 127)}`;
    const server = createServer({ keepAliveTimeout: 60_000 }, handle).unref();
    await once(server.listen(0, address), 'listening');
    origins.push(`http://${address}:${server.address().port}`);
  }
  return Object.assign(web, {
    urls: Array.from({ length: count }, (_, n) => `${origins[n % hosts]}/manual/${n}.html`),
  });
}
