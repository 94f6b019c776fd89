import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as xlsx from '@e965/xlsx';
import { load } from 'cheerio';
import { expect, test } from 'vitest';
import { pdfOf } from '../../src/report/writers/chromium.js';
import { writeLatex } from '../../src/report/writers/latex.js';
import { everyClass, spaceWith } from '../support/report.js';

test('an extension that no format has is refused, and nothing is written', async () => {
  const space = spaceWith(everyClass());
  expect(await space.run('report', 't', '--out', 'r.docx')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('A report cannot be written as .docx'),
  });
  expect(existsSync(join(space.dir, 'r.docx'))).toBe(false);
});

test('a PDF with no browser is refused, with another way to get one', async () => {
  await expect(pdfOf('', { TOPICTRAIL_CHROMIUM: '/nowhere' })).rejects.toMatchObject({
    message: expect.stringContaining('no Chromium'),
    advice: expect.stringContaining('.html'),
  });
});

test('columns of zeros are left out and named', async () => {
  const { content } = await spaceWith(everyClass()).report();
  const grid = content.sections[0]!.blocks.find((block) => block.kind === 'grid')!;
  expect(grid.head).toContain('PDF');
  expect(grid.head).not.toContain('PostScript');
  expect(grid.note).toContain('Always 0, and not shown: MS Office, PostScript and XML.');
  expect(grid.rows[0]).toHaveLength(grid.head.length);
});

test('text from the Web stays text in LaTeX', () => {
  const grid = { kind: 'grid', title: '50% & more', head: ['Site', 'n'], rows: [['[a]_b \\input{x} $^~#', '1–2']] };
  const tex = writeLatex({ title: 't\n\\bye', extent: '', sections: [{ blocks: [grid] }] } as any);
  expect(tex).toContain(String.raw`\caption{50\% \& more}`);
  expect(tex).toContain(
    String.raw`{[}a{]}\_b \textbackslash{}input\{x\} \$\textasciicircum{}\textasciitilde{}\# & 1--2 \\`,
  );
  expect(tex).not.toMatch(/^\\bye/m);
});

test('the workbook has the rows of the JSON report', async () => {
  const report = await spaceWith(everyClass()).report();
  const book = xlsx.read(await report.workbook());
  expect(book.SheetNames).toEqual(expect.arrayContaining(['about', 'findings', 'cohorts', 'drift', 'columns']));
  expect(xlsx.utils.sheet_to_json(book.Sheets.cohorts!, { defval: null })).toEqual(report.json.tables.cohorts);
});

test('the series of a figure differ in texture or dash, and not only in colour', async () => {
  const files = [...(await (await spaceWith(everyClass()).report()).figures())];
  const figure = (id: string) => load(files.find(({ name }) => name === `${id}.svg`)!.content, { xml: true });

  const statuses = figure('statuses');
  const layers = statuses('g[aria-label=rect]:not([fill-opacity]):has(a, rect)');
  const fills = new Set(layers.map((_, g) => statuses(g).children('path').attr('fill') ?? g.attribs.fill));
  const textures = [...fills].map((fill) => statuses(`${/#texture-\w+/.exec(fill)?.[0]} path:last-child`).attr('d'));
  expect(fills.size).toBeGreaterThan(3);
  expect(new Set(textures).size).toBe(fills.size);

  const lines = [...figure('coverage')('g[aria-label=link]:not([stroke-dasharray]) path')].map(
    ({ attribs }) => attribs,
  );
  const colours = new Set(lines.map(({ stroke }) => stroke));
  expect(colours.size).toBeGreaterThan(1);
  expect(new Set(lines.map((line) => line['stroke-dasharray'])).size).toBe(colours.size);
});
