import { spawnSync } from 'node:child_process';
import { readFileSync, readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { Draft, replaceFile, saveFolder } from '../../src/system/atomic-file.js';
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

test("a killed command's drafts go with the next write in their folder, and nothing else does", () => {
  const dir = scratch();
  const module = new URL('../../dist/system/atomic-file.js', import.meta.url).href;
  const script = `import { saveFolder } from '${module}';
    await saveFolder('deposit', (async function* () { yield { name: 'a.csv', content: ['a'] }; process.kill(process.pid, 'SIGKILL'); })());`;
  spawnSync(process.execPath, ['--input-type=module', '-e', script], { cwd: dir });
  expect(readdirSync(dir)).toEqual([expect.stringMatching(/^deposit\..*\.part$/)]);

  const running = new Draft(join(dir, 'b.txt'));
  const kept = ['film.2024.part', 'a.txt.part', basename(running.path)];
  for (const name of kept) writeFileSync(join(dir, name), 'half');
  replaceFile(join(dir, 'a.txt'), 'whole');
  expect(readdirSync(dir).sort()).toEqual(['a.txt', ...kept].sort());
  expect(readFileSync(join(dir, 'a.txt'), 'utf8')).toBe('whole');
});
