// A round of unchanged pages against the first, from servers that answer 304 and from servers that never do.
import { join } from 'node:path';
import { loopbackWeb } from './support/hosts.mjs';
import { REPEATS, median, megabytesIn, round, watching } from './support/measure.mjs';

const rows = {};
for (const etags of [true, false]) {
  const { urls } = await loopbackWeb({ hosts: 16, pages: 5000, etags });
  const runs = [];
  for (let repeat = 0; repeat < REPEATS; repeat += 1) {
    const dir = watching(urls, 'vacuum');
    const first = { ...(await round(dir, urls)), disk: megabytesIn(join(dir, 'archive')) };
    const second = { ...(await round(dir, urls)), disk: megabytesIn(join(dir, 'archive')) - first.disk };
    runs.push({ first, second });
  }
  const middle = (which, figure) => median(runs.map((run) => run[which][figure]));
  const both = (figure) => `${middle('first', figure).toFixed(1)}, then ${middle('second', figure).toFixed(1)}`;
  rows[etags ? 'with ETags' : 'without'] = {
    seconds: both('seconds'),
    'CPU-seconds': both('cpu'),
    'as fast': `${(middle('first', 'seconds') / middle('second', 'seconds')).toFixed(2)}x`,
    'by CPU': `${(middle('first', 'cpu') / middle('second', 'cpu')).toFixed(2)}x`,
    'disk MB': both('disk'),
  };
}
console.table(rows);
