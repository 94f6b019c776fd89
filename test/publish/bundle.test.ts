import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { TABLES } from '../../src/analysis/tables/catalog.js';
import { bundle } from '../../src/publish/bundle/bundle.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { beesWorkspace, unzipped } from '../support/exchange.js';
import { runRound } from '../../src/rounds/collect/round.js';
import { send } from '../support/server.js';
import { article, site, watching } from '../support/site.js';
import { response, warc } from '../support/warc.js';

const [A, B] = ['http://www.a.example/?b=1&a=2', 'http://b.example/'];
const text = (bytes: Uint8Array | undefined) => Buffer.from(bytes!).toString();

async function studied(topic = {}) {
  const space = beesWorkspace(topic);
  for (const year of [2019, 2020]) {
    const date = { 'WARC-Date': `${year}-01-01` };
    await space.import(warc(response(A, 'bees', date), response(B, `wasps ${year}`, date)), { label: `${year}` });
  }
  return space;
}

test('holds every table that quotes no page, described and summed, and no key', async () => {
  const url = 'http://127.0.0.1:9/?q={searchTerms}&api_key=written-in-a-url';
  const space = await studied({ sources: [{ type: 'opensearch', url }], alerts: { email: ['ada@example.org'] } });
  await space.import('round,url,outcome,reason\n2018,a.example,unknown,bad key from-the-environment');
  const out = join(space.dir, 'bees.zip');
  await bundle(workspaceAt(space.dir, { env: { BRAVE_API_KEY: 'from-the-environment' } }), 'bees', out);
  const files = await unzipped(readFileSync(out));

  const sums = Object.entries(files).map(([path, bytes]) => `${hash('sha256', bytes)}  ${path}\n`);
  expect(text(files.SHA256SUMS)).toBe(sums.slice(0, -1).join(''));
  const { resources } = JSON.parse(text(files['datapackage.json']));
  for (const { path, bytes, schema } of resources) {
    expect(files[path]).toHaveLength(bytes);
    if (schema) expect(text(files[path]).split('\n')[0]).toBe(schema.fields.map(({ name }: any) => name).join());
  }
  expect(resources.map(({ name }: any) => name)).toEqual([
    ...TABLES.filter(({ quotes }) => !quotes).map(({ name }) => name),
    'report.html',
    'results.json',
    'topic.json',
    'readme.md',
  ]);
  expect(Object.values(files).map(text).join()).not.toMatch(/written-in-a-url|from-the-environment|ada@/);
  await expect(bundle(space.workspace, 'bees', out)).rejects.toThrow('exists already');
});

test('its evidence is indexed, and has the originals of its revisits', async () => {
  const space = await studied();
  await space.ok('bundle', 'bees', '--evidence', '--from', '2020');
  const wacz = readFileSync(join(space.dir, 'bees-bundle', 'evidence.wacz'));
  const files = await unzipped(wacz);
  const lines = text(files['indexes/index.cdx']).trim().split('\n');
  expect(lines.map((line) => line.split(' {')[0])).toEqual([
    'example,a)/?a=2&b=1 20190101000000',
    'example,a)/?a=2&b=1 20200101000000',
    'example,b)/ 20200101000000',
  ]);
  for (const { url, filename, offset, length } of lines.map((line) => JSON.parse(line.slice(line.indexOf('{'))))) {
    const member = files[`archive/${filename}`]!.subarray(+offset, +offset + +length);
    expect(text(gunzipSync(member))).toContain(`WARC-Target-URI: ${url}\r\n`);
  }
  const other = beesWorkspace();
  await other.import(wacz, {}, 'in.wacz');
  expect(await other.lines('observations', 'url outcome')).toEqual([`${B} no-match`, `${A} match`]);
});

test('a 304 is bundled as a repeat of its original, which it names by the whole second', async () => {
  const web = await site({
    '/p': ({ headers }, reply) => send(reply, headers['if-none-match'] ? 304 : 200, article('bees'), { etag: '"1"' }),
  });
  const t = watching(web.urls);
  for (const label of ['one', 'two']) await runRound(t.workspace, 't', { label });
  await bundle(t.workspace, 't', join(t.dir, 'out'), { evidence: true });
  const files = await unzipped(readFileSync(join(t.dir, 'out', 'evidence.wacz')));
  expect(text(files['indexes/index.cdx'])).toContain('"mime":"warc/revisit","status":"200"');
  const second = text(gunzipSync(files['archive/round-2.warc.gz']!));
  expect(second).toMatch(/WARC-Refers-To-Date: [\dT:-]+Z\r\n[^]*Confirmed-By: HTTP 304[^]*HTTP\/1.1 200 OK/);
  expect(text(files['pages/pages.jsonl'])).toMatch(/"ts":"[\dT:-]+Z"/);
});
