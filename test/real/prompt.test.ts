import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readDotEnv } from '../../src/workspace/dot-env.js';
import { cli } from '../support/cli.js';
import { site } from '../support/site.js';
import { terminal } from '../support/terminal.js';
import { engineOf, mailServer, standIns, webhook } from '../support/unattended.js';

const written = (dir: string, name: string) => JSON.parse(readFileSync(join(dir, 'topics', `${name}.json`), 'utf8'));

test('a user goes from nothing to a scheduled study with a first round', async () => {
  const [space, system, smtp] = [cli(), standIns('crontab'), await mailServer()];
  const web = await site({ '/a': 'bees', '/b': 'bees' });
  const engine = await engineOf(web.urls.slice(0, 1));
  space.write('my list.txt', `${web.urls[1]}\n`);
  const t = await terminal(
    space.dir,
    { ...system.env, TZ: 'Asia/Tokyo' },
    'new',
    '--source',
    `searxng=${engine.origin}`,
  );

  await t.answer('A short name', 'bees');
  await t.answer('Query:', '“wasps');
  await t.shows('never closed');
  await t.type('” or');
  await t.shows(/the word "wasps"[^]*write OR in capitals/);
  await t.press('BSpace', 'BSpace', 'Enter');
  await t.answer('Preview the search?');
  await t.shows('searxng: 0 results');
  await t.pick('Is this what you want?', 'Refine the query');
  await t.shows('\n? Query: “wasps”');
  await t.press('C-u');
  await t.answer('Query:', 'bees');
  await t.shows(/searxng: 1 result[^]*Hive 1[^]*cost nothing/);
  await t.pick('Is this what you want?', 'Yes');

  await t.pick('Any pages to watch?', 'Read them from');
  await t.answer('The file', 'my\\ list.txt');
  await t.pick('1 page to watch. Any more?', 'No');
  await t.answer('Allow private addresses?', 'y');
  await t.pick('How often should it collect a round?', 'monthly');
  await t.answer('Your e-mail', 'ada@example.org');
  await t.answer('How should it tell you?', '', 'Space');
  await t.answer('Write to: ada@example.org');
  await t.answer('Mail server', smtp.address);
  await t.answer('User name', 'ada');
  await t.answer('Password', 'open #sesame');
  await t.answer('Send a test now?');
  await t.shows('every month (Asia/Tokyo)');
  expect(readdirSync(space.dir)).toEqual(['my list.txt']);
  await t.pick('What now?', 'Save');
  await t.answer('Have this computer collect');
  await t.answer('Add the years since');
  await t.answer('Collect the first round now?');
  await t.shows(/2 match[^]*exit 0/);

  expect(await t.screen()).not.toContain('sesame');
  expect(written(space.dir, 'bees')).toMatchObject({ query: 'bees', schedule: 'monthly', timeZone: 'Asia/Tokyo' });
  expect(system.read('crontab')).toContain('run --due');
  expect(smtp.mails.map(({ raw }) => /^Subject: (.*)/m.exec(raw)![1])).toEqual([
    '[topictrail] A test of the alerts of bees',
    expect.stringMatching(/2 new$/),
  ]);
});

// These flags keep the real engines that it ticks from ever being asked.
const INERT = ['--no-trial', '--no-run', '--no-install'];

test('keyless sources are ticked, and a key is typed masked and saved for its owner alone', async () => {
  const { dir } = cli();
  const answered = [
    '--query',
    'bees',
    '--url',
    'example.org',
    '--schedule',
    'none',
    '--contact',
    'ada@example.org',
    '--no-webhook',
  ];
  const t = await terminal(dir, standIns().env, 'new', 'bees', ...answered, ...INERT);
  await t.shows(/◉ mediawiki +no key[^]*◯ brave +needs a key +cap 200 +\$5 per 1,000 +see terms/);
  const rows = (await t.screen()).match(/[◉◯] \w+/g)!;
  await t.press(...Array(rows.indexOf('◯ brave')).fill('Down'), 'Space', 'Enter');
  await t.answer('BRAVE_API_KEY:', 'my-s3cret');
  await t.pick('What now?', 'Save');
  await t.shows(/forbid storing[^]*exit 0/);

  expect(await t.screen()).not.toContain('s3cret');
  expect([readDotEnv(dir).BRAVE_API_KEY, statSync(join(dir, '.env')).mode & 0o777]).toEqual(['my-s3cret', 0o600]);
  expect(readFileSync(join(dir, '.gitignore'), 'utf8')).toBe('.env\n');
  expect(written(dir, 'bees').sources.map(({ type }: any) => type)).toEqual(
    expect.arrayContaining(['mediawiki', 'brave', 'list']),
  );
});

test.each(['C-c', 'C-d'])('%s leaves nothing behind, not even a key already typed', async (key) => {
  const { dir } = cli();
  const t = await terminal(
    dir,
    standIns().env,
    'new',
    'bees',
    '--query',
    'bees',
    '--source',
    'brave=http://127.0.0.1:9',
    ...INERT,
  );
  await t.answer('BRAVE_API_KEY:', 'my-s3cret');
  await t.shows('? Any pages to watch?');
  await t.press(key);
  await t.shows(/Nothing was written.\s+exit 1/);
  expect(readdirSync(dir)).toEqual([]);
});

test('an engine on a private network brings the question of allowing its pages', async () => {
  const { dir } = cli();
  const source = 'opensearch=http://127.0.0.1:9/find?q={searchTerms}&start={startIndex}';
  const t = await terminal(dir, standIns().env, 'new', 'bees', '--query', 'bees', '--source', source, ...INERT);
  await t.pick('Any pages to watch?', 'No');
  await t.shows(/127\.0\.0\.1 is on a private network[^]*Allow private addresses\?/);
});

test('an existing topic is not replaced unasked', async () => {
  const space = cli();
  space.topic('bees', { sources: [] });
  const t = await terminal(space.dir, standIns().env, 'new', 'bees', ...INERT);
  await t.answer('There is already a topic "bees"');
  await t.shows('exit 1');
  expect(written(space.dir, 'bees')).toEqual({ sources: [] });
});

test("the menu opens a broken topic, which is fixed and given a webhook that is not another topic's", async () => {
  const [space, hook] = [cli(), await webhook()];
  space.topic('bees', { sources: [], schedual: 'yearly', ocr: 'eng' });
  space.topic('wasps', { sources: [], alerts: { webhook: true } });
  space.write('.env', 'TOPICTRAIL_WEBHOOK=http://127.0.0.1:9/wasps\n');
  const t = await terminal(space.dir, standIns().env);
  await t.pick('What would you like to do?', 'Change a topic');
  await t.pick('Which topic?', 'bees');
  await t.answer('There is no key "schedual"');
  await t.pick('What now?', 'Change the alerts');
  await t.answer('How should it tell you?', '', 'Down', 'Space');
  await t.answer("The webhook's address", hook.url);
  await t.answer('Send a test now?');
  await t.pick('What now?', 'Save');
  await t.answer('Have this computer collect', 'n');
  await t.pick('What would you like to do?', 'Leave');
  await t.shows('exit 0');

  expect(written(space.dir, 'bees')).toMatchObject({
    schedule: 'yearly',
    ocr: 'eng',
    alerts: { webhook: 'TOPICTRAIL_WEBHOOK_2' },
  });
  expect(readDotEnv(space.dir)).toEqual({
    TOPICTRAIL_WEBHOOK: 'http://127.0.0.1:9/wasps',
    TOPICTRAIL_WEBHOOK_2: hook.url,
  });
  expect(hook.posts).toHaveLength(1);
});
