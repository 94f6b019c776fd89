// The peak memory of all processes in a round of HTML pages. The larger round needs about 8 GB of disk.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { loopbackWeb } from './support/hosts.mjs';
import { megabytesIn, round, watching } from './support/measure.mjs';

const rows = {};
for (const pages of (process.env.PAGES ?? '30000,300000').split(',').map(Number)) {
  const { urls } = await loopbackWeb({ hosts: 200, pages });
  const dir = watching(urls, 'vacuum');
  const { megabytes, seconds, cpu } = await round(dir, urls);
  rows[`${pages} pages`] = {
    'peak MB': Math.round(megabytes),
    seconds: Math.round(seconds),
    'pages per CPU-second': Math.round(pages / cpu),
    'archive MB': Math.round(megabytesIn(join(dir, 'archive'))),
  };
  rmSync(dir, { recursive: true });
}
console.table(rows);
