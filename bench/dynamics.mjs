// Every measure of dynamics on a large study with texts, links and evidence: each table alone, and the whole report.
// STUDIES is a list of URLs x kilobytes of text x the percentage of pages that change in each of 7 rounds.
import { join } from 'node:path';
import { DYNAMICS } from '../dist/analysis/measures/dynamics/catalog.js';
import { ArchiveWriter } from '../dist/archive/writer.js';
import { seeded } from '../dist/demo/random.js';
import { systemClock } from '../dist/system/clock.js';
import { digestOf } from '../dist/system/digest.js';
import { megabytesIn, topictrail, watching } from './support/measure.mjs';

const ROUNDS = 7;
/** Close enough for the measures by weekday, and long enough to cover a week. */
const INTERVAL = 27 * 3600 * 1000;
const LINKS = 20;

const random = seeded(1);
const word = () => (Math.floor(50_000 ** random.next()) * 7919).toString(36);
const SENTENCES = Array.from({ length: 100_000 }, () => `${Array.from({ length: 17 }, word).join(' ')}.`);
const sentence = () => SENTENCES[random.below(SENTENCES.length)];

/** Six changes in ten replace a sentence, three a tenth of the page here and there, and one all of it. */
function revised(sentences) {
  const kind = random.next();
  const one = random.below(sentences.length);
  return sentences.map((old, i) => (i === one || kind > 0.9 || (kind > 0.6 && random.chance(0.1)) ? sentence() : old));
}

function versionOf(url, sentences, links, at) {
  const menu = links.map((link) => `<li><a href="${link}">more</a></li>`).join('');
  const body = Buffer.from(`<html><body><nav><ul>${menu}</ul></nav><main><p>${sentences.join('</p><p>')}</p></main>`);
  const head = Buffer.from('HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n');
  return {
    verdict: { outcome: 'match' },
    reply: { url, at, request: new Uint8Array(), status: 200, head, body },
    validators: { payloadDigest: digestOf(body), lastModified: new Date(at - random.next() * INTERVAL).toUTCString() },
    document: { type: 'html', reader: 'html', text: sentences.join('\n'), links },
  };
}

/** Every URL is in every round. Three in a hundred are gone in each. */
function writeStudy(dir, urlCount, kilobytes, changing) {
  const archive = ArchiveWriter.open(join(dir, 'archive', 't'), systemClock);
  const rounds = archive.commit(() =>
    Array.from({ length: ROUNDS }, (_, n) => {
      const date = Date.UTC(2024, 0, 1) + n * INTERVAL;
      const round = archive.startRound({ label: `r${n}`, date, origin: 'collected', topic: {} });
      round.close(date);
      return { round, date };
    }),
  );
  function writePage(n) {
    const url = `https://site${n % 100}.test/papers/${n}`;
    const id = archive.urls.add(url);
    const link = () => `/papers/${100 * random.below(urlCount / 100) + (n % 100)}`;
    let [sentences, links, version] = [
      Array.from({ length: kilobytes * 10 }, sentence),
      Array.from({ length: LINKS }, link),
    ];
    for (const { round, date: at } of rounds) {
      if (!version || random.chance(changing / 100)) {
        [sentences, links] = [revised(sentences), [...links.slice(1), link()]];
        version = versionOf(url, sentences, links, at);
      }
      const found = random.chance(0.03) ? { verdict: { outcome: 'inaccessible', reason: 'not-found' } } : version;
      round.decide(round.recordVisit(id, { url, at, finalUrl: url, hops: [], others: [], ...found }));
    }
  }
  for (let start = 0; start < urlCount; start += 1000) {
    archive.commit(() => {
      for (let n = start; n < Math.min(urlCount, start + 1000); n += 1) writePage(n);
    });
  }
  archive.close();
}

const WHOLE_SET = ['report t --dynamics --format html', 'export t changes', 'export t links'];
const TABLES = DYNAMICS.map(({ name }) => `export t ${name}`).filter((command) => !WHOLE_SET.includes(command));
const COMMANDS = [...WHOLE_SET, 'report t', ...(process.env.EACH_TABLE ? TABLES : [])];

for (const study of (process.env.STUDIES ?? '36000x10x30').split(',')) {
  const [urlCount, kilobytes, changing] = study.split('x').map(Number);
  const dir = watching([]);
  writeStudy(dir, urlCount, kilobytes, changing);
  console.log(
    `${urlCount} URLs of ${kilobytes} KB, ${changing}% changing: ${Math.round(megabytesIn(dir))} MB in ${dir}`,
  );
  let wholeSet = 0;
  for (const command of COMMANDS) {
    const { cpu, megabytes } = await topictrail(dir, command.split(' '), { keepOutput: false });
    console.log(`${command.padEnd(36)}${cpu.toFixed(1).padStart(7)} CPU-s${megabytes.toFixed(0).padStart(6)} MB`);
    if (WHOLE_SET.includes(command)) wholeSet += cpu;
  }
  console.log(`The first three, which compute every measure: ${wholeSet.toFixed(0)} CPU-s\n`);
}
