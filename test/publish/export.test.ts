import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tableNamed } from '../../src/analysis/tables/catalog.js';
import { exportTable } from '../../src/publish/export.js';
import { FORMAT_NAMES } from '../../src/sheets/writers/catalog.js';
import { saveFile } from '../../src/system/atomic-file.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { writeRounds } from '../support/archive.js';
import { cli, jsonLines } from '../support/cli.js';
import { beesWorkspace } from '../support/exchange.js';

function study() {
  const space = cli();
  space.topic('bees', { sources: [] });
  writeRounds(join(space.dir, 'archive', 'bees'), [
    { label: '=1+1', date: '2024', urls: { 'http://a.example/1,2': {}, 'http://a.example/3': { type: 'pdf' } } },
  ]);
  return space;
}

test('writes CSV by default, in which a formula stays text', async () => {
  const { stdout } = await study().ok('export', 'bees', 'classes', '--type', 'html');
  expect(stdout).toBe(`round,url,fate\n'=1+1,"http://a.example/1,2",trel\n`);
});

test("takes the format from the file's name", async () => {
  const { ok, dir } = study();
  await ok('export', 'bees', 'growth', '--out', 'growth.jsonl');
  expect(jsonLines(readFileSync(join(dir, 'growth.jsonl'), 'utf8'))).toEqual([
    { round: '=1+1', type: 'html', matches: 1, unknown: 0 },
    { round: '=1+1', type: 'pdf', matches: 1, unknown: 0 },
  ]);
});

test('leads to the tables when none, or a wrong one, is named', async () => {
  const { run, ok } = study();
  expect((await ok('export', '--list')).stdout).toMatch(/^cohorts +cohort and round/m);
  for (const table of [[], ['everything']]) {
    expect(await run('export', 'bees', ...table)).toMatchObject({ code: 2, stderr: expect.stringContaining('growth') });
  }
});

test('a failure leaves the old file as it was, and no half file', async () => {
  const { dir, write } = cli();
  const file = write('table.csv', 'old');
  function* failing() {
    yield 'new';
    throw new Error('no more');
  }
  await expect(saveFile(file, failing())).rejects.toThrow('no more');
  expect(readdirSync(dir)).toEqual(['table.csv']);
  expect(readFileSync(file, 'utf8')).toBe('old');
});

test.each(FORMAT_NAMES)('an interrupted export as %s says why, and lets go of the database', async (format) => {
  const space = beesWorkspace();
  const rows = Array.from({ length: 9000 }, (_, n) => `2024,http://a.example/${n},match\n`);
  await space.import(`round,url,outcome\n${rows.join('')}`);
  const stop = new AbortController();
  const table = tableNamed('classes');
  const exporting = withStudy(space.workspace, 'bees', (open) => {
    function* interrupted() {
      for (const row of table.rows(open.study()) as Iterable<any>) {
        stop.abort(new Error('Interrupted.'));
        yield row;
      }
    }
    const pieces = exportTable(open.study(), { ...table, rows: interrupted }, format);
    return saveFile(join(space.dir, 'out'), pieces, stop.signal);
  });
  await expect(exporting).rejects.toThrow('Interrupted.');
  expect(readdirSync(space.dir).filter((name) => name.startsWith('out'))).toEqual([]);
});
