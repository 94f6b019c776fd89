import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli.js';

test('the demo says that it is simulated, shows all six classes, and leaves a sound workspace', async () => {
  const space = cli();
  const { stdout } = await space.ok('demo');
  expect(stdout).toMatch(/simulated/);
  expect(stdout).toContain(/```text\n([^`]+)```/.exec(readFileSync('README.md', 'utf8'))![1]);
  expect(existsSync(join(space.dir, 'topictrail-demo', 'demo.html'))).toBe(true);

  const left = cli(join(space.dir, 'topictrail-demo'));
  const classes = new Set((await left.table('demo', 'classes')).flatMap((row) => [row.fate, row.birch]));
  for (const name of ['trel', 'intermittent', 'disappeared', 'forgotten', 'recovered', 'missed']) {
    expect(classes).toContain(name);
    expect(stdout.toLowerCase()).toContain(name);
  }
  const observations = await left.table('demo', 'observations');
  expect(new Set(observations.map((row) => row.type))).toEqual(new Set(['html', 'text', 'pdf', 'docx', null]));
  expect(observations.filter((row) => row.unfinished)).toEqual([]);
  await left.ok('verify', 'demo');
});

test('the demo never replaces a real topic of its name', async () => {
  const space = cli();
  space.topic('demo', { sources: [] });
  expect(await space.run('demo', '--dir', '.')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('of your own'),
  });
});
