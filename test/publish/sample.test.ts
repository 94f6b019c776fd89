import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { drawSample } from '../../src/publish/sample.js';
import type { Topic } from '../../src/workspace/topic.js';
import { studyOf, writeRounds } from '../support/archive.js';
import { beesWorkspace } from '../support/exchange.js';

const URLS = Array.from({ length: 100 }, (_, n) => `http://a.example/${n}`);

function draw(urls: string[], size: number, seed: string) {
  const study = studyOf([{ label: '2024', urls: Object.fromEntries(urls.map((url) => [url, {}])) }]);
  const sample = drawSample(study, { match: 'words' } as Topic, { size, seed, outcome: 'match' });
  return [...(sample.rows(study) as Iterable<any>)].map(({ url }) => url);
}

test('a seed draws the same pages in any archive, and a larger sample begins with the smaller', () => {
  const ten = draw(URLS, 10, '1');
  expect(new Set(ten).size).toBe(10);
  expect(draw(URLS.toReversed(), 30, '1').slice(0, 10)).toEqual(ten);
  expect(draw(URLS, 10, '2')).not.toEqual(ten);
});

test('a sample that is filled in is a sheet of judgements, and is never overwritten', async () => {
  const space = beesWorkspace();
  const urls = { [URLS[0]!]: { text: 'All about bees.' }, [URLS[1]!]: { outcome: 'no-match' as const } };
  writeRounds(space.archive, [{ label: '2024', urls }]);
  const file = 'topics/bees.judgements.csv';
  expect((await space.ok('sample', 'bees', '--out', file)).stderr).toContain('Drew 1 of 1 page');
  const sheet = readFileSync(join(space.dir, file), 'utf8');
  expect(sheet).toContain(`${URLS[0]},,,,,2024,match,html,,All about bees.`);
  space.write(file, sheet.replace(',,,,,', ',blog,,ana,,'));
  expect(await space.lines('codes', 'code trel')).toEqual(['0', 'blog 1']);
  expect(await space.run('sample', 'bees', '--out', file)).toMatchObject({ code: 2 });
});
