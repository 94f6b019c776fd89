import { readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { profileChanges } from '../../src/model/search.js';
import { bundle } from '../../src/publish/bundle/bundle.js';
import { runRound } from '../../src/rounds/collect/round.js';
import { createSource } from '../../src/sources/catalog.js';
import { withoutSecrets } from '../../src/system/secrets.js';
import { send, serve } from '../support/server.js';
import { site, watching } from '../support/site.js';

/** The text of every file in a folder, with WARC files unpacked. */
function everythingIn(dir: string) {
  const files = readdirSync(dir, { recursive: true, encoding: 'utf8' }).map((name) => join(dir, name));
  const read = (file: string) => (file.endsWith('.gz') ? gunzipSync(readFileSync(file)) : readFileSync(file));
  return files.flatMap((file) => (statSync(file).isFile() ? read(file).toString('latin1') : [])).join();
}

test.each([
  ['MARGINALIA_API_KEY', 'public'],
  ['BRAVE_API_KEY', 'publications'],
])('%s=%s spoils no address in a bundle', async (variable, key) => {
  const { urls } = await site({ '/publications/1': 'bees' });
  const { workspace, dir } = watching(urls, {}, { env: { [variable]: key } });
  await runRound(workspace, 't');
  await bundle(workspace, 't', join(dir, 'out'));
  expect(readFileSync(join(dir, 'out/tables/observations.csv'), 'utf8')).toContain(urls[0]);
});

test('a shared key is no secret in a log either', () => {
  const { env } = watching([], {}, { env: { MARGINALIA_API_KEY: 'public' } }).workspace;
  expect(withoutSecrets('http://a.example/publications', env)).toBe('http://a.example/publications');
});

test.each(['s3cret-in-the-url', 'hunter'])('the key %s in a url is sent, and is stored nowhere', async (key) => {
  const { urls } = await site({ '/a': 'bees' });
  let accepted = key;
  const engine = await serve((request, response) => {
    const { searchParams } = new URL(request.url!, 'http://127.0.0.1');
    if (searchParams.get('apikey') !== accepted) return send(response, 403, `Cannot serve ${request.url}`);
    const items = searchParams.get('from') === '1' ? `<item><link>${urls[0]}</link></item>` : '';
    send(response, 200, `<rss><channel><link>${request.url!.replaceAll('&', '&amp;')}</link>${items}</channel></rss>`);
  });
  const sourcesWith = (written: string) => [
    {
      type: 'opensearch',
      url: `${engine.origin}/?q={searchTerms}&from={startIndex}&apikey=${written}`,
      requestsPerSecond: 1000,
    },
  ];
  const space = watching([], { sources: sourcesWith(key) }, { env: { OPENSEARCH_API_KEY: key } });
  const round = async (label: string) => (await runRound(space.workspace, 't', { label })).searches[0]!;

  expect(await round('written')).toMatchObject({ finished: true });
  space.define({ sources: sourcesWith('{key}') });
  expect(await round('from the environment')).toMatchObject({ finished: true });
  space.define({ sources: sourcesWith(key) });
  accepted = 'another';
  expect((await round('refused')).problem).toContain('apikey={key}). Check');
  await bundle(space.workspace, 't', join(space.dir, 'out'), { evidence: true });

  expect(everythingIn(space.archive) + everythingIn(join(space.dir, 'out'))).not.toContain(key);
  expect((await space.rows('searches')).map(({ change }) => change)).toEqual([null, null, null]);
});

test('a source whose key release 1.0.0 stored is not reconfigured by hiding it', () => {
  const url = 'http://127.0.0.1/?q={searchTerms}&apikey=s3cret-in-the-url';
  const { profile } = createSource({ type: 'opensearch', url } as any, { dir: '.' });
  const stored = { ...profile, settings: { url } };
  expect(profileChanges(stored, profile)).toEqual([]);
  expect(profileChanges(stored, { ...profile, settings: { url: 'http://b.example/' } })).toEqual([
    'url: http://127.0.0.1/?q={searchTerms}&apikey={key} to http://b.example/',
  ]);
});
