import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { docx, latin1, pdf, shown, wordRun, zip } from '../support/documents.js';
import { reading } from '../support/reading.js';

const read = reading();
const PICTURE = latin1('GIF89a\x01\0\x01\0\0\0\0');

function tar(name: string, content: string) {
  const bytes = Buffer.alloc(4 * 512);
  for (const [at, field] of [
    [0, name],
    [124, content.length.toString(8)],
    [257, 'ustar'],
    [512, content],
  ] as const)
    bytes.write(field, at);
  return bytes;
}

test('an archive gives the text of all its files, and names their readers', async () => {
  const archive = await zip({
    'a.pdf': pdf([shown('one')]),
    'b.docx': await docx(wordRun('two')),
    'c.tgz': gzipSync(tar('c.txt', 'three')),
  });
  expect(await read(archive)).toEqual({
    type: 'archive',
    reader: 'zip+pdfium+mammoth+gzip+tar+text',
    text: 'one\ntwo\nthree',
  });
});

test('one unread file leaves an archive in doubt, unless it is part of a page', async () => {
  const scans = await read(await zip({ 'readme.txt': 'words', 'scan.gif': PICTURE }));
  expect(scans).toMatchObject({ text: 'words', shortfall: 'textless', shortfallDetail: 'scan.gif' });
  const site = await read(await zip({ 'index.html': '<p>words', 'logo.gif': PICTURE, 'a.css': 'p {}' }));
  expect([site.text, site.shortfall]).toEqual(['words', undefined]);
});

test('an archive that is cut short or altered is damaged', async () => {
  const packed = gzipSync(Array.from({ length: 999 }, (_, i) => `word${i}`).join(' '));
  expect(await read(packed.subarray(0, 900))).toMatchObject({
    text: expect.stringMatching(/^word0 /),
    shortfall: 'damaged',
  });
  expect((await read(tar('a.txt', 'words').subarray(0, 1024))).shortfall).toBe('damaged');
  const archive = await zip({ 'a.txt': 'words' });
  archive.writeUInt32LE(0, archive.indexOf('PK\x01\x02') + 16);
  expect(await read(archive)).toMatchObject({ shortfall: 'damaged', shortfallDetail: 'a.txt fails its checksum' });
});

test('a file with a password is encrypted', async () => {
  const archive = await zip({ 'a.txt': 'words' });
  archive.writeUInt16LE(1, 6);
  expect((await read(archive)).shortfall).toBe('encrypted');
});

test('nesting has a limit', async () => {
  const nested = (depth: number): Buffer => (depth === 0 ? Buffer.from('core') : gzipSync(nested(depth - 1)));
  expect((await read(nested(4))).text).toBe('core');
  expect(await read(nested(5))).toMatchObject({ text: '', shortfall: 'reader-limit' });
});

test('expansion has a limit', async () => {
  const megabyte = gzipSync('word '.repeat(210_000));
  expect(await read(Buffer.concat(Array(260).fill(megabyte)))).toMatchObject({
    type: 'archive',
    shortfall: 'reader-limit',
  });
});
