import { cpSync, existsSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { ArchiveReader } from '../../src/archive/reader.js';
import { backUp } from '../../src/publish/backup.js';
import { LOOPBACK, cli, scratch } from '../support/cli.js';
import { beesWorkspace } from '../support/exchange.js';
import { send, serve } from '../support/server.js';
import { response, warc } from '../support/warc.js';

const crawl = (year: number) => warc(response('http://a.example/', `bees ${year}`, { 'WARC-Date': `${year}-01-01` }));

function firstWarc(dir: string) {
  const folder = join(dir, 'archive', 'bees', 'warc');
  return join(folder, readdirSync(folder).sort()[0]!);
}

function damage(file: string) {
  const bytes = readFileSync(file);
  writeFileSync(file, bytes.fill(1, bytes.length - 40, bytes.length - 30));
}

test('a backup from the middle of a round finishes it after the workspace is lost', async () => {
  let isHolding = true;
  const site = await serve(({ url = '' }, reply) => {
    if (url === '/5' && isHolding) return;
    send(reply, /^\/\d$/.test(url) ? 200 : 404, `bees ${url}`, { 'content-type': 'text/plain' });
  });
  const urls = [1, 2, 3, 4, 5].map((n) => `${site.origin}/${n}`);
  const space = beesWorkspace({ fetch: { ...LOOPBACK, timeout: '10m' }, sources: [{ type: 'list', urls }] });
  space.write('topics/bees.judgements.csv', `url,code\n${urls[0]},blog`);
  space.write('.env', 'BRAVE_API_KEY=not-to-be-copied');
  await space.import(`round,url,outcome\n2020,${urls[0]},match`);
  const before = await space.table('bees', 'codes');

  const running = space.start('run', 'bees', '--label', 'now');
  await vi.waitFor(() => {
    const reader = new ArchiveReader(space.archive);
    const stored = urls.flatMap((url) => reader.attempts(reader.idOf(url) ?? 0)).length;
    reader.close();
    expect(stored).toBe(4);
  }, 100_000);
  const copy = scratch();
  expect((await space.ok('backup', '--to', copy)).stderr).toContain('round now as far as it has come');
  running.child.kill('SIGKILL');
  await running.done;
  rmSync(space.dir, { recursive: true });

  const restored = cli();
  cpSync(copy, restored.dir, { recursive: true });
  expect(existsSync(join(restored.dir, '.env'))).toBe(false);
  expect(await restored.table('bees', 'codes')).toEqual(before);
  [isHolding, site.asked.length] = [false, 0];
  await restored.ok('run', 'bees');
  expect(site.asked.filter((path) => /^\/\d$/.test(path))).toEqual(['/5']);
  expect(await restored.table('bees', 'growth', '--from', 'now')).toMatchObject([{ matches: 5 }]);
  await restored.ok('verify', 'bees');
});

test('copies only new evidence, and mends a copy that has rotted', async () => {
  const [space, copy] = [beesWorkspace(), scratch()];
  const copied = async () => (await backUp(space.workspace, 'bees', copy)).archive;
  await space.import(crawl(2019));
  const size = readFileSync(firstWarc(space.dir)).length;
  expect(await copied()).toMatchObject({ evidenceBytes: size, records: 1 });
  expect(await copied()).toMatchObject({ evidenceBytes: 0 });
  damage(firstWarc(copy));
  expect(await copied()).toMatchObject({ evidenceBytes: size, faults: [] });
});

test('damage in the original is reported, and never spoils a good copy', async () => {
  const [space, copy] = [beesWorkspace(), scratch()];
  await space.import(crawl(2019));
  await backUp(space.workspace, 'bees', copy);
  damage(firstWarc(space.dir));
  await space.import(crawl(2020));
  expect((await backUp(space.workspace, 'bees', copy)).archive).toMatchObject({ records: 2, faults: [] });
  const fresh = await space.run('backup', 'bees', '--to', scratch());
  expect(fresh).toMatchObject({ code: 1, stderr: expect.stringContaining('is damaged') });
});

test('never overwrites another study, a later state, or the workspace', async () => {
  const [space, other, empty] = [beesWorkspace(), beesWorkspace(), beesWorkspace()];
  await space.import(crawl(2019));
  await other.import(crawl(2020));
  for (const { workspace } of [space, empty]) {
    await expect(backUp(workspace, 'bees', other.dir)).rejects.toThrow('has the round "2020-01-01"');
  }
  expect(await other.lines('observations', 'round')).toEqual(['2020-01-01']);
  await expect(backUp(space.workspace, 'bees', space.dir)).rejects.toThrow('the workspace itself');
});

test('judgements that were removed no longer apply in the backup', async () => {
  const [space, copy] = [beesWorkspace(), scratch()];
  const file = space.write('topics/bees.judgements.csv', 'url,code');
  await backUp(space.workspace, 'bees', copy);
  rmSync(file);
  await backUp(space.workspace, 'bees', copy);
  expect(readdirSync(join(copy, 'topics'))).toEqual(['bees.json', 'bees.judgements.csv.removed']);
});
