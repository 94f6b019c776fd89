import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createSource } from '../../src/sources/catalog.js';
import { scratch } from '../support/cli.js';
import { simulatedStudy } from '../support/simulated-search.mjs';

const DAY = 86_400_000;
const [A, B] = ['http://a.example/', 'http://b.example/page'];

function listed(definition: object) {
  const dir = scratch();
  mkdirSync(join(dir, 'lists'));
  const study = simulatedStudy(createSource(definition as any, { dir }), undefined);
  /** Each round starts a year on, so a file is dated from the next. */
  function save(name: string, text: string, daysBefore = 0) {
    const time = new Date(study.clock.now() + (365 - daysBefore) * DAY);
    writeFileSync(join(dir, name), text);
    utimesSync(join(dir, name), time, time);
  }
  return { study, save };
}

test('a list gives its own URLs and those of its files, and a missing file leaves it unfinished', async () => {
  const { study, save } = listed({ type: 'list', urls: ['a.example', `${A}#top`], files: ['more.csv'] });
  expect(await study.round()).toMatchObject({
    finished: false,
    problem: 'There is no file more.csv.',
    returned: new Set([A]),
  });
  save('more.csv', `\ufeffTitle;URL\r\nBees;${B}\r\n`);
  const { finished, chunks } = await study.retry();
  expect(finished).toBe(true);
  expect(chunks.map(({ retrievals }) => retrievals)).toEqual([[{ rank: 1, url: A }], [{ rank: 1, url: B }]]);
});

const SAVED = { type: 'saved', files: ['lists'], complete: true };

test('results saved by hand count once: the same file is no answer in the next round, whatever its date', async () => {
  const { study, save } = listed(SAVED);
  save('lists/1.txt', `${A}\n${B}\n`);
  save('lists/.DS_Store', 'litter');
  expect(await study.round()).toMatchObject({ finished: true, returned: new Set([A, B]) });
  for (let round = 0; round < 2; round += 1) {
    save('lists/1.txt', `${A}\n${B}\n`);
    expect(await study.round()).toMatchObject({
      finished: false,
      returned: new Set(),
      problem: expect.stringContaining('earlier round'),
    });
  }
  save('lists/1.txt', `# saved again\n${A}\n${B}\n`);
  expect((await study.round()).finished).toBe(true);
});

test.each([
  ['an old file', {}, 30, 'was saved on', []],
  ['a file that reaches the cap', { cap: 2 }, 0, 'reaches the cap', [A, B]],
  ['a list not said to be complete', { complete: false }, 0, '"complete": true', [A, B]],
  ['a missing folder', { files: ['lists', 'others'] }, 0, 'no file others', [A, B]],
])('%s proves no absence', async (_, keys, age, problem, urls) => {
  const { study, save } = listed({ ...SAVED, ...keys });
  save('lists/1.txt', `${A}\n${B}\n`, age);
  expect(await study.round()).toMatchObject({
    finished: false,
    problem: expect.stringContaining(problem),
    returned: new Set(urls),
  });
});

test('an empty folder is not an engine with no results', async () => {
  expect(await listed(SAVED).study.round()).toMatchObject({
    finished: false,
    problem: 'The folder lists holds no list.',
  });
});
