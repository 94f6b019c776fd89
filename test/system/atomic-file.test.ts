import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile, saveFolder } from '../../src/system/atomic-file.js';
import { scratch } from '../support/cli.js';

test('a folder that fails half way leaves nothing', async () => {
  const dir = scratch();
  async function* files() {
    yield { name: 'tables/a.csv', content: ['a'] };
    throw new Error('no more');
  }
  await expect(saveFolder(join(dir, 'out'), files())).rejects.toThrow('no more');
  expect(readdirSync(dir)).toEqual([]);
});

test("a killed command's draft is removed, and a running one's is left", () => {
  const dir = scratch();
  const ended = spawnSync(process.execPath, ['-e', '']).pid;
  const kept = ['a.txt.part', `a.txt.${process.ppid}.part`, `b.txt.${ended}.part`];
  for (const name of [`a.txt.${ended}.part`, ...kept]) writeFileSync(join(dir, name), 'half');
  replaceFile(join(dir, 'a.txt'), 'whole');
  expect(readdirSync(dir).sort()).toEqual(['a.txt', ...kept].sort());
  expect(readFileSync(join(dir, 'a.txt'), 'utf8')).toBe('whole');
});
