// HTML pages per CPU-second, beside tuned Crawlee, tuned Scrapy and wget, on the same pages in one run.
import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { loopbackWeb } from './support/hosts.mjs';
import { REPEATS, measure, median, need, round, watching } from './support/measure.mjs';

const WORD = 'vacuum';
const CRAWLEE = '@crawlee/cheerio@3.18.1';
const peer = (file) => fileURLToPath(new URL(`peers/${file}`, import.meta.url));

// Outside the checkout, so that no peer becomes a dependency.
const peers = join(tmpdir(), 'topictrail-peers');
mkdirSync(peers, { recursive: true });
if (!existsSync(join(peers, 'node_modules', '@crawlee'))) execFileSync('npm', ['install', '--prefix', peers, CRAWLEE]);
copyFileSync(peer('crawlee.mjs'), join(peers, 'crawlee.mjs'));
need('/usr/lib/python3/dist-packages/scrapy', 'python3-scrapy');

const { urls } = await loopbackWeb({ hosts: 16, pages: 5000 });

async function counting(command, script, cwd) {
  const result = await measure(command, [script, 'urls.txt', WORD], { cwd });
  const { pages, matches } = JSON.parse(result.stdout);
  if (pages !== urls.length) throw new Error(`${script} read only ${pages} pages.`);
  return { ...result, matches };
}

const TOOLS = {
  topictrail: (dir) => round(dir, urls),
  Scrapy: (dir) => counting('/usr/bin/python3', peer('spider.py'), dir),
  Crawlee: (dir) => counting(process.execPath, join(peers, 'crawlee.mjs'), dir),
  'wget (WARC only)': (cwd) =>
    measure(
      need('/usr/bin/wget', 'wget'),
      '-q -i urls.txt -O /dev/null --warc-file=out --warc-tempdir=/dev/shm'.split(' '),
      { cwd },
    ),
};

// The tools take turns, so that a change in the machine's load falls on all of them.
const runs = Object.fromEntries(Object.keys(TOOLS).map((name) => [name, []]));
for (let repeat = 0; repeat < REPEATS; repeat += 1) {
  for (const [name, run] of Object.entries(TOOLS)) runs[name].push(await run(watching(urls, WORD)));
}

const middle = (name, figure) => median(runs[name].map((run) => run[figure]));
const row = (name) => ({
  'pages per CPU-second': Math.round(urls.length / middle(name, 'cpu')),
  'we are': `${(middle(name, 'cpu') / middle('topictrail', 'cpu')).toFixed(2)}x`,
  seconds: Number(middle(name, 'seconds').toFixed(1)),
  'peak MB': Math.round(middle(name, 'megabytes')),
  matches: runs[name][0].matches ?? '',
});
console.table(Object.fromEntries(Object.keys(TOOLS).map((name) => [name, row(name)])));
