import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { beesWorkspace } from '../support/exchange.js';
import { page, send, serve } from '../support/server.js';

const run = promisify(execFile);

test('imports what wget has just written, and then its revisit records', async () => {
  const links = ['chunked', 'packed', 'moved', 'other', 'dead'].map((path) => `<a href="/${path}">x</a>`).join(' ');
  const { origin } = await serve(({ url }, response) => {
    if (url === '/') send(response, 200, page('Home', links));
    else if (url === '/packed') send(response, 200, gzipSync(page('Packed', 'bees')), { 'content-encoding': 'gzip' });
    else if (url === '/moved') send(response, 301, '', { location: '/target' });
    else if (url === '/target') send(response, 200, page('Target', 'bees'));
    else if (url === '/other') send(response, 200, page('Other', 'wasps'));
    else if (url !== '/chunked') send(response, 404);
    else {
      response.writeHead(200, { 'content-type': 'text/plain' }).write('be');
      response.end('es');
    }
  });
  const space = beesWorkspace();
  const wget = (...args: string[]) =>
    // 8 says that some URL gave an error.
    run('wget', ['-q', '-r', '--no-proxy', '--delete-after', ...args, origin], { cwd: space.dir }).catch((error) =>
      expect(error.code).toBe(8),
    );
  await wget('--warc-file=first', '--warc-cdx');
  await wget('--warc-file=second', '--warc-dedup=first.cdx', '--no-warc-compression');
  expect(readFileSync(join(space.dir, 'second.warc'), 'latin1')).toContain('WARC-Type: revisit');

  await space.ok('import', 'bees', 'first.warc.gz', '--label', 'first');
  await space.ok('import', 'bees', 'second.warc', '--label', 'second');
  const outcomes = [
    ' no-match',
    'chunked match',
    'dead inaccessible',
    'moved match',
    'other no-match',
    'packed match',
    'target match',
  ];
  expect(await space.lines('observations', 'round url outcome')).toEqual(
    ['first', 'second'].flatMap((round) => outcomes.map((end) => `${round} ${origin}/${end}`)),
  );
  await space.ok('verify', 'bees');
});

test('LibreOffice opens our XLSX with formulas as text, and what it saves comes in again', async () => {
  const space = beesWorkspace();
  await space.import(
    'round,date,url,outcome,reason,sources\n' +
      '=1+1,2024-03-04 10:15,http://a.example/?a=1&b=2,match,,alpha\n' +
      '2025,2025-03-04,http://a.example/?a=1&b=2,unknown,"<蜂> & ""wall""",',
  );
  space.write('ours.xlsx', await space.exported('observations', 'xlsx'));
  const profile = `-env:UserInstallation=${pathToFileURL(join(space.dir, 'profile')).href}`;
  const columns = 'round date url outcome reason fate sources';
  for (const format of ['csv:Text - txt - csv (StarCalc):44,34,76', 'ods', 'xlsx']) {
    await run('soffice', [profile, '--headless', '--convert-to', format, '--outdir', 'saved', 'ours.xlsx'], {
      cwd: space.dir,
    });
    const saved = readFileSync(join(space.dir, 'saved', `ours.${format.split(':')[0]}`));
    const other = beesWorkspace();
    await other.import(saved);
    expect(await other.lines('observations', columns)).toEqual(await space.lines('observations', columns));
  }
});
