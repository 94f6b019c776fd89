import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli, scratch } from '../support/cli.js';
import { send, serve } from '../support/server.js';
import { article } from '../support/site.js';
import { standIns } from '../support/unattended.js';

const README = readFileSync('README.md', 'utf8');
const LINES = [...README.matchAll(/```sh\n([^`]+)```/g)].flatMap(([, block]) =>
  block!.replace(/ +#.*/g, '').trim().split('\n'),
);

test("the README's npm commands exist", () => {
  const { scripts } = JSON.parse(readFileSync('package.json', 'utf8'));
  const named = LINES.flatMap((line) => /^npm (?:run )?(\S+)$/.exec(line)?.[1] ?? []);
  expect(named).toEqual(['demo', 'test']);
  expect(Object.keys(scripts)).toEqual(expect.arrayContaining(named));
});

test.skipIf(process.platform === 'win32')(
  "the README's first topic runs, with a wiki on loopback for Wikipedia",
  async () => {
    const wiki = await serve((request, response) => {
      const { pathname, searchParams } = new URL(request.url!, wiki.origin);
      if (pathname === '/wiki/Varroa') return send(response, 200, article('Varroa is the bane of beekeeping.'));
      if (!searchParams.has('action')) return send(response, 404);
      const search =
        Number(searchParams.get('sroffset')) > 0 ? [] : [{ ns: 0, title: 'Varroa', pageid: 1, snippet: '' }];
      const general = { server: wiki.origin, articlepath: '/wiki/$1' };
      send(response, 200, JSON.stringify({ query: { general, search, searchinfo: { totalhits: 1 } } }));
    });
    const space = cli(scratch(), standIns('crontab', 'launchctl').env);
    const said: Record<string, string> = {};
    for (const line of LINES.filter((each) => each.startsWith('topictrail '))) {
      const local = line.replace('--source mediawiki', `--source mediawiki=${wiki.origin} --allow-private`);
      const args = [...local.matchAll(/"([^"]*)"|\S+/g)].map(([word, quoted]) => quoted ?? word).slice(1);
      // Anything else would send the test to the real Wikipedia.
      if (args[0] === 'new') expect(local).toContain(wiki.origin);
      said[args[0]!] = (await space.ok(...args)).stdout;
    }
    expect(Object.keys(said)).toEqual(['new', 'preview', 'run', 'report', 'export', 'schedule']);
    expect(said.export).toContain(`${wiki.origin}/wiki/Varroa,trel,retrieved`);
    expect(existsSync(join(space.dir, 'bees.html'))).toBe(true);
  },
);
