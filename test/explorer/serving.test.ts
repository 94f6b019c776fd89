import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { LOOPBACK } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { everyClass, explore, spaceWith } from '../support/report.js';
import { send, serve } from '../support/server.js';

const statusWithHost = (url: string, host: string) =>
  new Promise((resolve) => request(url, { headers: { host } }, (reply) => resolve(reply.resume().statusCode)).end());

test('only a request to a loopback name is answered, and only to read', async () => {
  const { url, get } = await explore(spaceWith(everyClass()));
  const hosts = ['localhost:9', '[::1]', 'other.example', '127.0.0.1.other.example'];
  expect(await Promise.all(hosts.map((host) => statusWithHost(url, host)))).toEqual([200, 200, 403, 403]);
  expect((await get('/', { method: 'POST' })).status).toBe(405);
  for (const path of ['/', '/topics/t', '/missing']) {
    expect((await get(path)).headers.get('content-security-policy')).toMatch(/^default-src 'none'; style-src 'sha256-/);
  }
});

test('an archived page is plain text or a download, and browsing leaves the record as it was', async () => {
  const body = '<title>Bees</title><p>bees</p><script>alert(1)</script>';
  const site = await serve(({ url }, reply) =>
    url === '/page' ? send(reply, 200, gzipSync(body), { 'content-encoding': 'gzip' }) : send(reply, 404),
  );
  const space = spaceWith([]);
  const urls = [`${site.origin}/page`];
  space.topic('t', { query: 'bees', sources: [{ name: 'l', type: 'list', urls }], fetch: LOOPBACK });
  await space.ok('run', 't', '--label', 'first');
  const record = () => readFileSync(join(space.dir, 'archive', 't', 'record.sqlite'));
  const before = record();

  const { get, page, listed, close } = await explore(space);
  const $ = await page((await page('/topics/t/pages'))('.items a').attr('href')!);
  const download = await get($('a:contains(Download)').attr('href')!);
  expect(await download.text()).toBe(body);
  expect(Object.fromEntries(download.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': expect.stringMatching(/^attachment; filename=".*\.html\.txt"$/),
    'content-security-policy': expect.stringContaining('sandbox'),
    'x-content-type-options': 'nosniff',
  });
  expect((await get($('a:contains(Read the text)').attr('href')!)).headers.get('content-type')).toMatch(/^text\/plain/);
  expect(await listed({ text: 'bees' })).toEqual(urls);
  await close();
  expect(record().equals(before)).toBe(true);
});

test('a topic that needs fixing does not hide the others', async () => {
  const space = spaceWith(everyClass());
  space.write('topics/broken.json', '{');
  const { page } = await explore(space);
  expect((await page('/'))('.items').text()).toMatch(/broken[^]*Cannot be read[^]*4 rounds, 2020 to 2023/);
  expect((await page('/topics/broken'))('[role=alert]').text()).toContain('topics/broken.json');
});

test('serve prints its address, and refuses a port in use and a topic that is not there', async () => {
  const space = spaceWith(everyClass());
  const { output } = space.start('serve', '--port', '0', '--by', 'url');
  await vi.waitFor(() => expect(output.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/topics\/t\n/), 60_000);
  expect(await (await fetch(output.stdout.trim())).text()).toContain('counted by URL');
  expect(await space.run('serve', '--port', new URL(output.stdout).port)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('in use'),
  });
  expect(await space.run('serve', 'u', '--port', '0')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no topic "u"'),
  });
});

test('rows that are imported into an existing round are shown at once', async () => {
  const space = inProcess(spaceWith([]));
  const importRow = (url: string) =>
    space.ok('import', 't', space.write('rows.csv', `round,url,outcome\n2024,${url},match\n`));
  await importRow('http://a.example/');
  const { listed } = await explore(space);
  expect(await listed({})).toEqual(['http://a.example/']);
  await importRow('http://b.example/');
  expect(await listed({})).toEqual(['http://a.example/', 'http://b.example/']);
});
