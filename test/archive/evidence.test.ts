import { createReadStream, readFileSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test } from 'vitest';
import { WARCParser } from 'warcio';
import { ArchiveReader } from '../../src/archive/reader.js';
import { runRound } from '../../src/rounds/collect/round.js';
import { send } from '../support/server.js';
import { article, site, watching } from '../support/site.js';

const BODY = article('bees');

async function twoRounds() {
  const web = await site({
    '/same': 'bees',
    '/tagged': (request, response) =>
      request.headers['if-none-match'] ? send(response, 304) : send(response, 200, BODY, { etag: '"1"' }),
    '/raw': (_, response) => {
      const head = 'HTTP/1.1 200 Fine\r\nX-Twice: 1\r\nX-Name: メタ\r\nx-twice: 2\r\nConnection: close\r\n\r\n';
      response.socket!.end(head + BODY);
    },
    '/edited': 'bees',
  });
  const t = watching(web.urls);
  await runRound(t.workspace, 't', { label: 'a' });
  web.pages['/edited'] = 'more bees';
  await runRound(t.workspace, 't', { label: 'b' });
  const files = readdirSync(join(t.archive, 'warc')).map((name) => join(t.archive, 'warc', name));
  return { t, web, files, database: join(t.archive, 'record.sqlite') };
}

test('another reader finds each version once, and revisits for the rest', async () => {
  const { web, files } = await twoRounds();
  const kinds: Record<string, string[]> = {};
  for (const file of files) {
    for await (const record of new WARCParser(createReadStream(file))) {
      const path = record.warcTargetURI?.replace(web.origin, '') ?? '';
      if (record.warcType === 'request' || !(path in web.pages)) continue;
      if (record.warcType === 'response') expect(await record.contentText()).toContain('bees');
      (kinds[path] ??= []).push(record.warcHeader('WARC-Profile')?.replace(/.*\//, '') ?? record.warcType);
    }
  }
  expect(kinds).toEqual({
    '/same': ['response', 'identical-payload-digest'],
    '/tagged': ['response', 'server-not-modified'],
    '/raw': ['response', 'identical-payload-digest'],
    '/edited': ['response', 'response'],
  });
});

test('a reply is read back with its header bytes, and a revisit with its body', async () => {
  const { t, web } = await twoRounds();
  const reader = new ArchiveReader(t.archive);
  const [, tagged, raw] = web.urls.map((url) => reader.replay.last(url, reader.rounds[1]!.id)!);
  expect(Buffer.from(raw!.head).toString()).toContain('200 Fine\r\nX-Twice: 1\r\nX-Name: メタ\r\nx-twice: 2\r\n');
  expect([raw, tagged].map((reply) => [reply!.status, Buffer.from(reply!.body).toString()])).toEqual([
    [200, BODY],
    [200, BODY],
  ]);
  expect(reader.textDigests().size).toBe(2);
  reader.close();
});

test('history shows the verdict, the passage and the record', async () => {
  const { t, web } = await twoRounds();
  const { stdout } = await t.ok('history', 't', web.urls[3]!);
  expect(stdout).toMatch(/^b \(.*\): match, fate trel$/m);
  expect(stdout).toMatch(/passage .*more bees/);
  expect(stdout).toMatch(/record: warc\/\S+\.warc\.gz at byte \d+/);
  expect(stdout.match(/text changed/g)).toHaveLength(1);
  expect((await t.run('history', 't', `${web.origin}/other`)).code).toBe(2);
});

function sql(file: string, statement: string) {
  const db = new Sqlite(file);
  db.exec(statement);
  db.close();
}

function flip(file: string, at: number) {
  const bytes = readFileSync(file);
  bytes[at]! ^= 1;
  writeFileSync(file, bytes);
}

type Scene = Awaited<ReturnType<typeof twoRounds>>;

test.each<[string, (scene: Scene) => void, RegExp]>([
  [
    'a flipped bit',
    ({ files }) => flip(files[0]!, statSync(files[0]!).size - 40),
    /the record of http.* in round a is damaged/,
  ],
  [
    'a short file',
    ({ files }) => truncateSync(files[1]!, statSync(files[1]!).size - 9),
    /the last 9 bytes are missing/,
  ],
  ['a missing file', ({ files }) => rmSync(files[0]!), /the file is missing/],
  [
    'an altered text',
    ({ database }) => sql(database, `UPDATE texts SET text = 'wasps' WHERE id = 1`),
    /text 1 differs/,
  ],
  [
    'an altered outcome',
    ({ database }) => sql(database, `UPDATE observations SET outcome = 'no-match'`),
    /outcomes that differ/,
  ],
])('verify names %s', async (_, damage, named) => {
  const scene = await twoRounds();
  await scene.t.ok('verify', 't');
  damage(scene);
  expect(await scene.t.run('verify', 't')).toMatchObject({ code: 1, stdout: expect.stringMatching(named) });
});

test.each<[string, (file: string) => void, string]>([
  ['emptied', (file) => truncateSync(file), 'is damaged'],
  ['zeroed', (file) => writeFileSync(file, Buffer.alloc(statSync(file).size)), 'is damaged'],
  ['halved', (file) => truncateSync(file, statSync(file).size / 2), 'is damaged'],
  ['from the future', (file) => sql(file, 'PRAGMA user_version = 99'), 'Install a newer'],
])('a database that is %s is reported and left alone', async (_, damage, said) => {
  const { t, database } = await twoRounds();
  damage(database);
  const before = readFileSync(database);
  expect(await t.run('run', 't')).toMatchObject({ code: 1, stderr: expect.stringContaining(said) });
  expect(readFileSync(database).equals(before)).toBe(true);
});

test('a lost database is not replaced by an empty one', async () => {
  const { t, database } = await twoRounds();
  rmSync(database);
  await expect(runRound(t.workspace, 't')).rejects.toThrow('the file is missing');
  expect(readdirSync(t.archive)).not.toContain('record.sqlite');
});
