// Moves and matchedIn for a large study, first with an empty cache and then with a full one. Four in five of the
// URLs are in every round. In each round 30% of the pages change, and 4% are lost, of which half stand at a new address.
import { join } from 'node:path';
import { ArchiveWriter } from '../dist/archive/writer.js';
import { seeded } from '../dist/demo/random.js';
import { readHtml } from '../dist/extract/html/html-text.js';
import { systemClock } from '../dist/system/clock.js';
import { digestOf } from '../dist/system/digest.js';
import { topictrail, watching } from './support/measure.mjs';

const [URLS, ROUNDS] = (process.env.STUDIES ?? '36000x7').split('x').map(Number);
const CHANCES = { changes: 0.3, isLost: 0.04, moves: 0.5 };
/** Each lost page gives way to a new URL. */
const LIVE = Math.round(URLS / (1 + CHANCES.isLost * (ROUNDS - 1)));
const HEAD = Buffer.from('HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n');

const random = seeded(1);
const syllable = () => 'bdfgklmnprstvz'[random.below(14)] + 'aeiou'[random.below(5)];
const WORDS = Array.from({ length: 30_000 }, () => Array.from({ length: 2 + random.below(3) }, syllable).join(''));
const words = (count) =>
  Array.from({ length: count }, () => WORDS[Math.floor(WORDS.length ** random.next())]).join(' ');
const paragraph = () => `<p>${words(50)}.</p>`;

/** Nothing marks a menu but its recurrence. One site in ten has the query in it. */
const SITES = Array.from({ length: URLS / 20 }, (_, n) => {
  const entries = Array.from({ length: 60 }, (_, i) => (n % 10 === 3 && i === 7 ? 'vacuum' : words(2)));
  const items = entries.map((entry, i) => `<li class="item"><a href="/section/${i}/index.html">${entry}</a></li>`);
  return {
    host: `www.site${n}.org`,
    hasQuery: n % 10 === 3,
    menu: `<div class="left"><ul>${items.join('')}</ul></div>`,
  };
});

let serial = 0;
const addressOn = (site) => `https://${site.host}/papers/${(serial += 1)}.html`;

function newPage() {
  const site = random.favouring(SITES);
  const title = site.hasQuery ? words(5) : `${words(4)} vacuum`;
  return { site, url: addressOn(site), title, paragraphs: Array.from({ length: 10 }, paragraph) };
}

function visitOf({ site, url, title, paragraphs }, at) {
  const html = `<!doctype html><title>${title} | ${site.host}</title>${site.menu}<div><h1>${title}</h1>${paragraphs.join('')}</div>`;
  const body = Buffer.from(html);
  const reply = { url, at, status: 200, request: Buffer.from('GET / HTTP/1.1\r\n\r\n'), head: HEAD, body };
  const document = { ...readHtml(body), type: 'html', reader: 'html' };
  const validators = { payloadDigest: digestOf(body) };
  return { url, at, finalUrl: url, hops: [], others: [], verdict: { outcome: 'match' }, reply, validators, document };
}

/** Returns the number of moves, and of distinct texts. */
function writeStudy(dir) {
  const archive = ArchiveWriter.open(join(dir, 'archive', 't'), systemClock);
  const pages = Array.from({ length: LIVE }, newPage);
  const lost = [];
  const counts = { moves: 0, texts: LIVE };
  for (let n = 0; n < ROUNDS; n += 1) {
    const date = Date.UTC(2010 + n, 0, 1);
    for (const page of n > 0 ? pages : []) {
      if (random.chance(CHANCES.changes)) {
        page.paragraphs[random.below(page.paragraphs.length)] = paragraph();
        counts.texts += 1;
      }
      if (!random.chance(CHANCES.isLost)) continue;
      lost.push(page.url);
      const hasMoved = random.chance(CHANCES.moves);
      counts[hasMoved ? 'moves' : 'texts'] += 1;
      Object.assign(page, hasMoved ? { url: addressOn(page.site) } : newPage());
    }
    archive.commit(() => {
      const round = archive.startRound({
        label: String(2010 + n),
        date,
        origin: 'collected',
        topic: { query: 'vacuum' },
      });
      for (const page of pages) round.decide(round.recordVisit(archive.urls.add(page.url), visitOf(page, date)));
      for (const url of lost)
        round.recordRow(archive.urls.add(url), { outcome: 'inaccessible', sources: [], settled: [] });
      round.close(date);
    });
  }
  archive.close();
  return counts;
}

const dir = watching([], 'vacuum');
const { moves, texts } = writeStudy(dir);
console.log(`About ${URLS} URLs over ${ROUNDS} rounds, with about ${texts} texts and ${moves} moves`);
// It needs all the moves, and matchedIn for every match.
const BOTH = 'export t growth --match-in main --follow-moves';
const rows = {};
for (const [name, command] of Object.entries({ first: BOTH, again: BOTH, moves: 'export t moves' })) {
  const { seconds, cpu, megabytes, stdout } = await topictrail(dir, command.split(' '));
  const figures = { seconds: +seconds.toFixed(1), cpu: +cpu.toFixed(1), megabytes: Math.round(megabytes) };
  rows[name] = { command, ...figures, rows: stdout.trim().split('\n').length - 1 };
}
console.table(rows);
