import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { expect, test } from 'vitest';

const read = (path: string) => readFileSync(path, 'utf8');
const SOURCES = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((file) => file.endsWith('.ts'));
const importsOf = (file: string) =>
  [...read(join('src', file)).matchAll(/(?:from |import\(|url\)\(|[rR]equire\()'([^']+)'/g)].map(
    ([, target]) => target!,
  );
const manifest = JSON.parse(read('package.json'));

/** The folders of src/, from the lowest layer to the highest. */
const LAYERS = [
  ['system'],
  ['model'],
  ['query', 'http', 'sheets'],
  ['fetch', 'extract', 'archive', 'content'],
  ['visit', 'sources', 'analysis'],
  ['workspace', 'report'],
  ['rounds', 'publish'],
  ['alerts'],
  ['schedule', 'explorer', 'cluster', 'demo'],
  ['health', 'library'],
  ['cli', 'index.ts'],
];
const folderOf = (file: string) => file.split(sep)[0]!;
const layerOf = (file: string) => LAYERS.findIndex((folders) => folders.includes(folderOf(file)));

/** Every import of one folder by another. */
const CROSSINGS = SOURCES.flatMap((from) =>
  importsOf(from)
    .filter((target) => target.startsWith('.'))
    .map((target) => ({ from, to: join(dirname(from), target) })),
).filter(({ from, to }) => folderOf(from) !== folderOf(to));

test('a folder imports only from lower layers', () => {
  expect(SOURCES.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(CROSSINGS.filter(({ from, to }) => layerOf(to) >= layerOf(from))).toEqual([]);
});

test.each([
  ['visit', 'archive', 'so that it can run on another machine'],
  ['sources', 'archive', 'since a source writes only to the log that it is given'],
  ['analysis', 'archive', 'since it works on any facts'],
  ['analysis', 'fetch', 'since counting makes no request'],
  ['report', 'fetch', 'since reporting makes no request'],
])('%s does not import %s, %s', (folder, banned) => {
  expect(CROSSINGS.filter(({ from, to }) => folderOf(from) === folder && folderOf(to) === banned)).toEqual([]);
});

test("no folder but archive reaches the archive's database", () => {
  expect(CROSSINGS.filter(({ to }) => /^archive.(database|schema)\.js$/.test(to))).toEqual([]);
});

test('the dependencies are exactly the packages that the source uses', () => {
  const names = SOURCES.flatMap(importsOf).flatMap((target) => /^(?:@[\w-]+\/)?\w[\w.-]*(?=\/|$)/.exec(target) ?? []);
  expect(new Set(names)).toEqual(new Set(Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })));
});

test('the citation names this version', () => {
  expect(read('CITATION.cff')).toContain(`\nversion: ${manifest.version}\n`);
});

const PAGES = [
  'README.md',
  'CONTRIBUTING.md',
  ...readdirSync('docs')
    .filter((file) => file.endsWith('.md'))
    .map((file) => join('docs', file)),
];
const anchorsOf = (page: string) =>
  [...read(page).matchAll(/^#+ (.+)/gm)].map(([, title]) =>
    title!
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

test.each(PAGES)('the links in %s lead somewhere', (page) => {
  const broken = [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].filter(([, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
