import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { writeRounds } from '../support/archive.js';
import { BIN, scratch } from '../support/cli.js';
import { prose } from '../support/prose.js';

// A thread can start only from built code.
const built = (path: string) => import(new URL(`../${path}`, pathToFileURL(BIN)).href);
const { ArchiveReader } = await built('archive/reader.js');
const { contentsOf } = await built('workspace/contents/contents.js');

const PAGES = 2400;
const ownText = (n: number) => `Paper ${n}: ${prose(n, 4)}\n${prose(n + PAGES, 30)}`;

function opened() {
  const dir = scratch();
  const urls = Array.from({ length: PAGES }, (_, n) => [
    `http://site${n % 7}.example/${n}`,
    { text: `The menu of site ${n % 7}\n${ownText(n)}\nIts footer` },
  ]);
  writeRounds(dir, [{ label: '2024', urls: Object.fromEntries(urls) }]);
  const archive = new ArchiveReader(dir);
  onTestFinished(() => archive.close());
  return { dir, archive, texts: [...archive.histories()].map(({ history }) => history[0].text) };
}

test.each([
  ['shared with another thread', false],
  ['all separated here, when the archive changes before the thread opens it', true],
])('many texts are %s', (_, changes) => {
  const { dir, archive, texts } = opened();
  if (changes) writeRounds(dir, [{ label: '2025', urls: { 'http://late.example/': {} } }]);
  const kept = new Map<string, string>();
  const contents = contentsOf(archive, kept);
  // This thread is held up at its first text until the other has had time for many.
  const read = archive.text.bind(archive);
  const readHere = new Set<number>();
  archive.text = (id: number) => {
    if (!changes && readHere.size === 0) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8000);
    readHere.add(id);
    return read(id);
  };

  contents.separateAhead(texts);

  expect(readHere.size === PAGES).toBe(changes);
  expect(kept.size).toBe(PAGES);
  expect(texts.map((id) => contents.mainText(id))).toEqual(texts.map((_id, n) => ownText(n)));
});
