// A long study of few pages: 20 URLs, a list and an engine, in hourly rounds. Every command should be linear in rounds.
// ROUNDS is a list of lengths.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { ArchiveWriter } from '../dist/archive/writer.js';
import { seeded } from '../dist/demo/random.js';
import { systemClock } from '../dist/system/clock.js';
import { digestOf } from '../dist/system/digest.js';
import { HOUR } from '../dist/system/duration.js';
import { topictrail, watching } from './support/measure.mjs';

const random = seeded(1);
const words = (count) => Array.from({ length: count }, () => (1e3 + random.below(5000)).toString(36)).join(' ');
const htmlOf = (text) => Buffer.from(`<html><body><main><p>${text}</p></main></body></html>`);
const HEAD = Buffer.from('HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n');
const PROFILES = {
  list: { kind: 'list', vendor: 'list', index: 'list', scope: 'list' },
  engine: { kind: 'engine', vendor: 'brave', index: 'brave', scope: 'web' },
};

const texts = Array.from({ length: 20 }, () => `vacuum ${words(300)}`);
const server = createServer(({ url }, response) => {
  const text = texts[Number(url.slice(1))];
  response.writeHead(text ? 200 : 404, { 'content-type': 'text/html' }).end(htmlOf(text ?? 'Not found'));
}).listen(0, '127.0.0.1');
await once(server, 'listening');
const urls = texts.map((_, n) => `http://127.0.0.1:${server.address().port}/${n}`);

function visitOf(n, at) {
  if (random.chance(0.02)) texts[n] = `${texts[n].slice(0, -40)} ${words(10)}`;
  if (random.chance(0.01)) return { verdict: { outcome: 'inaccessible', reason: 'not-found' } };
  const body = htmlOf(texts[n]);
  return {
    verdict: { outcome: 'match' },
    reply: { url: urls[n], at, request: new Uint8Array(), status: 200, head: HEAD, body },
    validators: { payloadDigest: digestOf(body) },
    document: { type: 'html', reader: 'html', text: texts[n] },
  };
}

/** Half of the pages are there from the start, and the others come one by one. */
function writeStudy(dir, roundCount) {
  const archive = ArchiveWriter.open(join(dir, 'archive', 't'), systemClock);
  const topic = { query: 'vacuum', match: 'words' };
  archive.commit(() => {
    for (let t = 0; t < roundCount; t += 1) {
      const at = Date.now() - (roundCount - t) * HOUR;
      const round = archive.startRound({ label: `r${t}`, date: at, origin: 'collected', topic });
      const known = urls.slice(0, 10 + Math.ceil((10 * t) / roundCount));
      for (const [source, profile] of Object.entries(PROFILES)) {
        const returned = known.filter(() => source === 'list' || random.chance(0.9));
        const chunks = round.chunksOf(source);
        const retrievals = returned.map((url, place) => ({ rank: place + 1, url }));
        chunks.record(chunks.open({ purpose: 'search', query: 'vacuum' }), { retrievals, state: { finished: true } });
        round.saveSearch({ source, profile, finished: true, requests: 1 });
      }
      for (const [n, url] of known.entries()) {
        const visit = { url, at, finalUrl: url, hops: [], others: [], ...visitOf(n, at) };
        round.decide(round.recordVisit(archive.urls.add(url), visit));
      }
      round.close(at);
    }
  });
  archive.close();
}

const COMMANDS = [
  'status t',
  'run t',
  'report t',
  'report t --format html',
  'report t --format json --dynamics',
  'export t observations',
  `history t ${urls[0]}`,
  'verify t',
  'rejudge t',
  'bundle t --evidence --out deposit',
];

const rows = {};
for (const roundCount of (process.env.ROUNDS ?? '876,8760').split(',').map(Number)) {
  const dir = watching(urls, 'vacuum');
  writeStudy(dir, roundCount);
  for (const command of process.env.COMMANDS?.split(',') ?? COMMANDS) {
    const { cpu, megabytes } = await topictrail(dir, command.split(' '), { keepOutput: false });
    rows[command] = { ...rows[command], [roundCount]: `${cpu.toFixed(1)} CPU-s, ${Math.round(megabytes)} MB` };
  }
}
console.table(rows);
server.close();
