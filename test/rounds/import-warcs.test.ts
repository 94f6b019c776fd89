import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { importFiles } from '../../src/rounds/import/import.js';
import { zipped } from '../../src/system/zip.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { beesWorkspace } from '../support/exchange.js';
import { record, reply, response, warc } from '../support/warc.js';

const at = (name: string) => `http://a.example/${name}`;
const LATER = { 'WARC-Date': '2020-05-01T10:00:00Z' };
const CHUNKED = { 'Transfer-Encoding': 'chunked' };
const TWO = [response(at('1'), 'bees'), response(at('2'), 'wasps')];

const outcomes = async (space: ReturnType<typeof beesWorkspace>, view = {}) =>
  (await space.lines('observations', 'url outcome reason', view)).map((line) => line.replace(at(''), ''));

const faultsOf = ({ workspace }: ReturnType<typeof beesWorkspace>) =>
  withStudy(workspace, 'bees', ({ archive }) => archive.verify().faults);

test('judges captures as it judges downloads', async () => {
  const packed = gzipSync('bees');
  const framed = Buffer.concat([
    Buffer.from(`${packed.length.toString(16)};x=y\r\n`),
    packed,
    Buffer.from('\r\n0\r\n\r\n'),
  ]);
  const space = beesWorkspace({ fetch: { maxMegabytes: 0.01 } });
  const { notices } = await space.import(
    warc(
      record('warcinfo', '', 'software: test'),
      record('response', at('chunked'), reply(200, '2\r\nbe\r\n2\r\nes\r\n0\r\n\r\n', CHUNKED)),
      record('response', at('unframed'), reply(200, 'bees', CHUNKED)),
      record('response', at('packed'), reply(200, framed, { ...CHUNKED, 'Content-Encoding': 'gzip' })),
      record('response', at('chunks-cut'), reply(200, '6\r\nwasps \r\n9\r\nand', CHUNKED)),
      record('response', at('short'), reply(200, 'wasps and', { 'Content-Length': '99' })),
      response(at('marked'), 'wasps and', { 'WARC-Truncated': 'time' }),
      response(at('huge'), 'wasps '.repeat(100_000)),
      record('response', `<${at('moved')}>`, reply(301, '', { Location: '/chunked' })),
      record('response', at('moved-away'), reply(302, '', { Location: '/absent' })),
      record('response', at('dead'), reply(404, 'bees')),
      response(at('flaky'), 'bees'),
      record('response', at('flaky'), reply(503), { 'WARC-Date': '2019-05-01T11:00:00Z' }),
      record('resource', at('bare'), 'bees', { 'Content-Type': 'text/plain' }),
      record('response', at('form'), reply(405), { 'WARC-Record-ID': '<urn:test:post>' }),
      record('request', at('form'), 'POST /form HTTP/1.1\r\n\r\n', { 'WARC-Concurrent-To': '<urn:test:post>' }),
      record('response', at('style'), reply(200, '.bees {}', { 'Content-Type': 'text/css' })),
      record('response', 'dns:a.example', 'bees'),
    ),
  );
  expect(await outcomes(space)).toEqual([
    'bare match',
    'chunked match',
    'chunks-cut unknown cut-off',
    'dead inaccessible not-found',
    'flaky match',
    'huge unknown oversized',
    'marked unknown cut-off',
    'moved match',
    'moved-away unknown not-checked',
    'packed match',
    'short unknown cut-off',
    'unframed match',
  ]);
  expect(notices).toEqual([expect.stringContaining('Left out 1 capture')]);
  expect(await faultsOf(space)).toEqual([]);
});

test('finds the original of a revisit in a later file or an earlier round, and takes absence for unknown', async () => {
  const space = beesWorkspace();
  const digest = { 'WARC-Payload-Digest': 'sha1:AAAA' };
  await space.import(warc(response(at('1'), 'bees', digest), response(at('2'), 'bees'), response(at('3'), 'bees')));
  const revisits = warc(
    record('revisit', at('1'), reply(200), { ...LATER, ...digest }),
    record('revisit', at('2'), reply(304), { ...LATER, 'WARC-Refers-To-Date': '2019-05-01T10:00:00Z' }),
    record('revisit', at('4'), '', { ...LATER, 'WARC-Refers-To': '<urn:test:later>' }),
    record('revisit', at('5'), reply(200), { ...LATER, 'WARC-Payload-Digest': 'sha1:BBBB' }),
  );
  space.write('crawl/a.warc.gz', revisits);
  space.write('crawl/b.warc', response(at('6'), 'wasps', { ...LATER, 'WARC-Record-ID': '<urn:test:later>' }));
  await importFiles(space.workspace, 'bees', [join(space.dir, 'crawl')], { label: 'second' });
  expect((await space.lines('observations', 'round url outcome')).slice(3)).toEqual(
    ['1 match', '2 match', '3 unknown', '4 no-match', '5 unknown', '6 no-match'].map((end) => `second ${at(end)}`),
  );
  expect(await faultsOf(space)).toEqual([]);
});

test('reads a WACZ, and adds nothing for a file that it has read', async () => {
  const space = beesWorkspace();
  const content = [warc(...TWO)];
  await space.import(await buffer(zipped([{ name: 'archive/data.warc.gz', content, stored: true }])), {}, 'in.wacz');
  expect((await space.import(content[0]!, { label: 'again' })).rounds).toEqual([]);
  expect(await space.lines('observations', 'round outcome')).toEqual(['2019-05-01 match', '2019-05-01 no-match']);
});

test.each([
  ['gzipped', warc(...TWO), gzipSync(TWO[0]!).length],
  ['plain', Buffer.concat(TWO), TWO[0]!.length],
])('a %s file that is cut short stores nothing, unless it is to be salvaged', async (_, whole, boundary) => {
  const space = beesWorkspace();
  for (const length of [3, 40, boundary + 3, boundary + 60, whole.length - 20]) {
    await expect(space.import(whole.subarray(0, length), {}, 'in.warc')).rejects.toThrow(/in.warc is cut short after/);
  }
  expect(await outcomes(space)).toEqual([]);
  expect(readdirSync(join(space.archive, 'warc'))).toEqual([]);
  await space.import(whole.subarray(0, whole.length - 20), { salvage: true });
  expect(await outcomes(space)).toEqual(['1 match']);
});

test.each([
  ['in.warc', response(at('1'), 'bees and more', { 'Content-Length': '50' }), 'is damaged'],
  ['in.warc.gz', Buffer.concat([warc(...TWO).subarray(0, 60), Buffer.alloc(300, 7)]), /is damaged|is cut short/],
  ['in.csv.gz', gzipSync('round,url,outcome'), 'is not a WARC file'],
  ['in.wacz', Buffer.from('PK\x03\x04 and no more'), 'is cut short or damaged'],
  ['in.warc', record('warcinfo', '', ''), 'There is no capture'],
])('refuses %s: %#', async (name, content, message) => {
  await expect(beesWorkspace().import(content, {}, name)).rejects.toThrow(message);
});

test('reads a file that is padded with zeros', async () => {
  const space = beesWorkspace();
  await space.import(Buffer.concat([warc(...TWO), Buffer.alloc(200_000)]));
  expect(await outcomes(space)).toEqual(['1 match', '2 no-match']);
});
