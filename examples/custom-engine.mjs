// Adds an engine of one's own, collects a round with it, and reads a table: node examples/custom-engine.mjs
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { defineEngine, openWorkspace } from 'topictrail';

// An adapter fetches one page of results and declares its limits. Paging, splitting and retries are done for it.
const catalogue = defineEngine({
  type: 'catalogue',
  summary: "Our library's catalogue",
  limits: { pageSize: 10, requestsPerSecond: 50, words: 'bare' },
  profile: () => ({ index: 'catalogue', scope: 'our library', yields: 'page' }),
  async page({ query, offset }, { url, fetch }) {
    const reply = await fetch(`${url}/find`, { params: { words: query, start: offset } });
    const { total, records } = reply.json();
    return { total, exact: true, results: records.map(({ link, title }) => ({ url: link, title })) };
  },
});

// A stand-in for that catalogue and its pages, so that the example runs offline.
const titles = Array.from({ length: 50 }, (_, n) => `Report ${n} on ${n % 2 ? 'bees' : 'moths'}`);
const server = createServer((request, response) => {
  const { origin, pathname, searchParams } = new URL(request.url, `http://${request.headers.host}`);
  if (pathname !== '/find') {
    const title = titles[pathname.slice(1)];
    return response.writeHead(title ? 200 : 404, { 'content-type': 'text/plain' }).end(title);
  }
  const words = searchParams.get('words').split(' ');
  const found = titles
    .map((title, n) => ({ link: `${origin}/${n}`, title }))
    .filter(({ title }) => words.every((word) => title.includes(word)));
  const start = Number(searchParams.get('start'));
  response.end(JSON.stringify({ total: found.length, records: found.slice(start, start + 10) }));
});
await once(server.listen(0, '127.0.0.1'), 'listening');

const workspace = openWorkspace(mkdtempSync(join(tmpdir(), 'topictrail-')), { engines: [catalogue] });
workspace.define('bees', {
  query: 'bees',
  sources: [{ type: 'catalogue', url: `http://127.0.0.1:${server.address().port}` }],
  fetch: { allowPrivate: true, hostDelay: '0s' },
});

const { outcomes, finished } = await workspace.run('bees', {
  signal: AbortSignal.timeout(60_000),
  onProgress: (progress) => progress.kind === 'searched' && console.log(`${progress.search.source} was searched.`),
});
console.log(`${outcomes.match} pages match. The search was ${finished ? 'finished' : 'unfinished'}.`);
for await (const { source, coverage, precision } of workspace.table('bees', 'drift')) {
  console.log({ source, coverage, precision });
}

server.close();
rmSync(workspace.dir, { recursive: true });
