import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { readTopic, writeTopic } from '../../src/workspace/topic-file.js';
import { workspaceAt } from '../../src/workspace/workspace.js';
import { cli } from '../support/cli.js';

function read(content: string | Uint8Array) {
  const space = cli();
  space.write('topics/t.json', content);
  return readTopic(workspaceAt(space.dir), 't');
}

function complaint(content: string | object) {
  try {
    read(typeof content === 'string' ? content : JSON.stringify(content, null, 2));
  } catch (error: any) {
    return `${error.name}: ${error.message}\n${error.advice ?? ''}`;
  }
  return 'accepted';
}

test('only sources is required', () => {
  expect(read('{"sources":[]}')).toMatchObject({
    match: 'words',
    fetch: { hostDelay: '1s', timeout: '30s', secondAttempt: '5m', allowPrivate: false },
  });
});

test.each(['utf8', 'utf16le', 'utf16be'])('a file that Notepad saved as %s is read', (encoding) => {
  const text = '{\r\n  "query": "“café noir”",\r\n  "sources": []\r\n}';
  expect(read(iconv.encode(text, encoding, { addBOM: true })).query).toBe('“café noir”');
});

test.each([
  ['пчёлы', 'windows-1251', 2],
  ['café', 'windows-1252', 2],
  ['pszczoły', 'windows-1250', 2],
  ['蜜蜂', 'shift_jis', 2],
  ['bees', 'utf16le', 1],
  ['bees', 'utf16be', 1],
] as const)('%s in %s with no mark is refused, as its letters are not certain', (query, encoding, line) => {
  const bytes = iconv.encode(`{\n  "query": "${query}",\n  "sources": []\n}`, encoding);
  expect(() => read(bytes)).toThrow(`topics/t.json is not in UTF-8, so the letters in line ${line} cannot`);
});

test('markup in a topic does not choose its encoding', () => {
  expect(read('{"description":"<meta charset=koi8-r>","query":"пчёлы","sources":[]}').query).toBe('пчёлы');
});

test.each([
  [{ sources: [], schedual: 'yearly' }, /schedual \(line 3\): There is no such key\. Did you mean "schedule"\?/],
  [{ sources: [], fetch: { hostdelay: '1s' } }, /fetch\.hostdelay .*Did you mean "hostDelay"\?/],
  [{ sources: [{ type: 'list', urls: [], nmae: 'x' }] }, /sources\[0\]\.nmae .*Did you mean "name"\?/],
  [{ sources: [], fetch: { timeout: 30 } }, /fetch\.timeout .*a number and a unit/],
  [{ sources: [], fetch: { timeout: '0s' } }, /not between/],
  [{ sources: [], query: 'bees "open' }, /bees "open\n +\^/],
  [{ query: 'bees' }, /sources: List the sources/],
  [{ sources: [1, 2].map(() => ({ type: 'list', urls: [] })) }, /Two sources go by "list"/],
  ['{\n  "sources": [],\n}', /line 3[^]*No comma may follow/],
  ['{ “sources”: [] }', /straight double quotes/],
  ['{ "sources": [], "sources": [] }', /given twice/],
  ['\0\0\0', /is empty/],
  ['[]', /The file/],
  ['null', /sources/],
])('%j is refused with its place and its fix', (content, said) => {
  expect(complaint(content)).toMatch(/^InputError/);
  expect(complaint(content)).toMatch(said);
});

test('a bad topic is never written, and a name cannot leave the folder', () => {
  const { dir } = cli();
  const workspace = workspaceAt(dir);
  writeTopic(workspace, 'bees', { query: 'bees', sources: [] });
  expect(() => writeTopic(workspace, 'bees', { query: '(', sources: [] })).toThrow('needs fixing');
  expect(() => writeTopic(workspace, '../bees', { sources: [] })).toThrow('cannot be');
  expect(readTopic(workspace, 'bees').query).toBe('bees');
  expect(readdirSync(join(dir, 'topics'))).toEqual(['bees.json']);
  expect(() => readTopic(workspace, 'beez')).toThrow(expect.objectContaining({ advice: 'Did you mean "bees"?' }));
});

test('the environment overrides .env, unless it is empty', () => {
  const space = cli();
  space.write('.env', '\ufeffA=saved\r\nB="saved"\r\nC=saved\r\n');
  expect(workspaceAt(space.dir, { env: { A: 'given', C: '' } }).env).toEqual({ A: 'given', B: 'saved', C: 'saved' });
});
