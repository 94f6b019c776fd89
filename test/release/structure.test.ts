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

test('imports run one way, as docs/architecture.md says', () => {
  const rows = [...read('docs/architecture.md').matchAll(/^\| `(\w+)` \|[^|]+\|([^|]+)\|$/gm)];
  const order = rows.map(([, folder]) => folder!);
  const actual = new Map(order.map((folder) => [folder, new Set<string>()]));
  for (const file of SOURCES.filter((path) => path.includes(sep))) {
    const [folder] = file.split(sep);
    expect(order).toContain(folder);
    for (const target of importsOf(file).filter((path) => path.startsWith('.'))) {
      const [other] = join(dirname(file), target).split(sep);
      if (other !== folder && other !== 'model') actual.get(folder!)!.add(other!);
    }
  }
  for (const [place, [, folder, allowed]] of rows.entries()) {
    const imported = order.filter((other) => actual.get(folder!)!.has(other));
    expect(order.slice(0, place), folder).toEqual(expect.arrayContaining([...actual.get(folder!)!]));
    if (allowed!.trim() !== 'any') expect(imported.join(', '), folder).toBe(allowed!.trim());
  }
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
