import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeRounds } from '../support/archive.js';
import { cli } from '../support/cli.js';
import { drawn, onManySites } from '../support/rounds.js';

function twoTopics() {
  const space = cli();
  const shared = onManySites(10, 'shared', 'a a');
  const topics = {
    bees: { ...shared, ...onManySites(20, 'kept', 'a a'), ...onManySites(10, 'dropped', 'a .') },
    wasps: { ...shared, ...onManySites(10, 'dead', 'a -'), ...onManySites(5, 'kept', 'a -') },
  };
  for (const [name, lines] of Object.entries(topics)) {
    space.topic(name, { query: name, sources: [] });
    writeRounds(join(space.dir, 'archive', name), drawn('a a', lines), { query: name });
  }
  return space;
}

test("a comparison has each topic's findings, each engine's forgetting, and the pages in common", async () => {
  const { tables } = JSON.parse((await twoTopics().ok('compare', 'bees', 'wasps', '--format', 'json')).stdout);
  expect(tables.common).toEqual([
    { topic: 'bees', other: 'wasps', pages: 15, share: 15 / 40, otherShare: 15 / 25, lastRound: 10 },
  ]);
  expect(tables.engines).toMatchObject([
    { topic: 'bees', source: 'a', dropRate: 0.25 },
    { topic: 'wasps', source: 'a', dropRate: 0 },
  ]);
  expect(tables.findings.filter(({ claim }) => claim === 'loss')).toMatchObject([
    { topic: 'bees', estimate: 0 },
    { topic: 'wasps', estimate: 0.6 },
  ]);
});

test('it is written in the formats of a report, and takes a topic with no round', async () => {
  const space = twoTopics();
  space.topic('ants', { sources: [] });
  await space.ok('compare', 'bees', 'wasps', 'ants', '--out', 'all.html');
  expect(readFileSync(join(space.dir, 'all.html'), 'utf8')).toMatch(/ants: No round[^]*<svg[^]*Pages in common/);
  await space.ok('compare', 'bees', 'wasps', '--out', 'both.xlsx');
  expect(await space.run('compare', 'bees', 'bees')).toMatchObject({ code: 2, stderr: expect.stringContaining('two') });
});
