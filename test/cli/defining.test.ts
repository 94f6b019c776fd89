import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { site, watching } from '../support/site.js';
import { engineOf } from '../support/unattended.js';

const ENGINE = 'searxng=http://127.0.0.1:9';
const written = ({ dir }: { dir: string }, name = 't') =>
  JSON.parse(readFileSync(join(dir, 'topics', `${name}.json`), 'utf8'));

describe('new, by flags', () => {
  test('writes the topic and its schema for editors, and does nothing else', async () => {
    const [space, engine] = [inProcess(cli()), await engineOf([])];
    const list = space.write('list.csv', 'Title;URL\r\nB;http://127.0.0.1:9/b\r\n');
    // prettier-ignore
    const { stderr } = await space.ok(
      'new', 't', '--query', '“honey bees” or wasps', '--source', `searxng=${engine.origin}`, '--source', ENGINE,
      '--url', '127.0.0.1:9/a', '--urls-from', list, '--schedule', 'monthly', '--time-zone', 'Asia/Tokyo',
      '--email', 'ada@example.org', '--yes',
    );
    expect(written(space)).toEqual({
      $schema: './topic.schema.json',
      query: '“honey bees” or wasps',
      sources: [
        { name: 'searxng', type: 'searxng', url: engine.origin },
        { name: 'searxng-2', type: 'searxng', url: 'http://127.0.0.1:9' },
        { name: 'watched', type: 'list', urls: ['http://127.0.0.1:9/a', 'http://127.0.0.1:9/b'] },
      ],
      schedule: 'monthly',
      timeZone: 'Asia/Tokyo',
      alerts: { email: ['ada@example.org'] },
    });
    expect(stderr).toMatch(/the phrase "honey bees"[^]*write OR/);
    expect([engine.asked, readdirSync(space.dir).sort()]).toEqual([[], ['list.csv', 'topics']]);
    const schema = written(space, 'topic.schema');
    expect([schema.required, schema.additionalProperties]).toEqual([['sources'], false]);
    expect(schema.properties.schedule.examples).toContain('yearly');
  });

  test('shows a preview and a first round when told to', async () => {
    const web = await site({ '/a': 'bees' });
    const t = inProcess(watching([], { sources: [(await engineOf(web.urls)).source] }));
    const { stderr } = await t.ok('edit', 't', '--trial', '--run', '--yes');
    expect(stderr).toMatch(/searxng: 1 result\.[^]*Hive 1[^]*cost nothing[^]*is stored. 1 URL: 1 match/);
  });

  test.each([
    [['new'], 'no terminal to ask on, so give a name and --query and --yes'],
    [['new', 't', '--query', 'bees', '--source', ENGINE], 'so give --yes.'],
    [['new', 't', '--source', ENGINE, '--yes'], 'give --query'],
    [['new', '../t', '--no-query', '--yes'], "cannot be a topic's name"],
    [['new', 't', '--query', '"open', '--yes'], 'quote'],
    [['new', 't', '--query', 'bees', '--source', 'searxng', '--yes'], 'Write --source searxng=URL'],
    [['new', 't', '--query', 'bees', '--source', 'google', '--yes'], 'serpapi'],
    [['new', 't', '--no-query', '--contact', 'ada@example.org', '--schedule', 'montly', '--yes'], '"monthly"'],
    [['new', 't', '--no-query', '--urls-from', 'absent.txt', '--yes'], 'absent.txt'],
  ])('%j exits 2, says "%s" and writes nothing', async (args, words) => {
    const space = inProcess(cli());
    expect(await space.run(...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(words) });
    expect(readdirSync(space.dir)).toEqual([]);
  });

  test('replaces a topic only with --force, and never under rounds of another query', async () => {
    const t = inProcess(watching((await site({ '/a': 'bees' })).urls));
    const anew = (query: string, ...flags: string[]) =>
      t.run('new', 't', '--query', query, '--source', ENGINE, '--yes', ...flags);
    await t.ok('run', 't');
    expect([(await anew('bees')).code, (await anew('wasps', '--force')).code, written(t).sources[0].type]).toEqual([
      2,
      2,
      'list',
    ]);
    expect([(await anew('bees', '--force')).code, written(t).sources[0].type]).toEqual([0, 'searxng']);
  });
});

describe('edit, by flags', () => {
  test('fixes an invalid topic, and keeps every key that it was not told to change', async () => {
    const space = inProcess(cli());
    const [mine, list] = [
      { name: 'mine', type: 'searxng', url: 'http://127.0.0.1:8', cap: 50 },
      { type: 'list', urls: ['http://127.0.0.1:9/'] },
    ];
    const kept = { query: 'bees', match: 'substring', fetch: { hostDelay: '3s' }, alerts: { flood: 5 } };
    space.topic('t', { ...kept, sources: [mine, { type: 'bing' }, list], schedule: 'sometimes' });
    expect((await space.run('edit', 't', '--schedule', 'weekly')).stderr).toContain('--yes');
    await space.ok('edit', 't', '--schedule', 'weekly', '--source', ENGINE, '--webhook', '--yes');
    expect(written(space)).toEqual({
      ...kept,
      $schema: './topic.schema.json',
      sources: [{ ...mine, url: 'http://127.0.0.1:9' }, list],
      schedule: 'weekly',
      alerts: { flood: 5, webhook: true },
    });
    expect(existsSync(join(space.dir, 'archive'))).toBe(false);
  });

  test('refuses another query once there is a round, and lets a renamed source keep its history', async () => {
    const t = inProcess(watching((await site({ '/a': 'bees' })).urls));
    await t.ok('run', 't', '--label', '1');
    expect([(await t.run('edit', 't', '--query', 'wasps', '--yes')).code, written(t).query]).toEqual([2, 'bees']);
    await t.ok('edit', 't', '--query', '(Bees)', '--rename-source', 'list=ours', '--yes');
    await t.ok('run', 't', '--label', '2');
    expect((await t.rows('coverage')).map(({ source }) => source)).toEqual(['ours', 'ours']);
  });
});
