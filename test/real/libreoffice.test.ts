import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, describe, expect, test } from 'vitest';

import { flatOdf, paragraph, textBox } from '../support/flat-odf.js';
import { missing, reading } from '../support/reading.js';

const dir = mkdtempSync(join(tmpdir(), 'topictrail-test-'));
const read = reading();
afterAll(() => {
  rmSync(dir, { recursive: true, force: true });
});

async function converted(source: string, xml: string, extension: string) {
  writeFileSync(join(dir, source), xml);
  const profile = `-env:UserInstallation=${pathToFileURL(join(dir, 'profile')).href}`;
  await promisify(execFile)('soffice', [profile, '--headless', '--convert-to', extension, source], { cwd: dir });
  return read(readFileSync(join(dir, source.replace(/\w+$/, extension))));
}

const LEFT_TO_RIGHT = [
  'difficult office traffic',
  'příliš žluťoučký kůň',
  'наука о цитировании',
  'μέτρηση της επιστήμης',
  '情報計量学の研究',
  '계량 정보학',
];
const RIGHT_TO_LEFT = ['מדידת המדע והמחקר', 'قياس المعلومات في الإعلام', 'اطلاعات علمی لازم'];
const SCRIPTS = [...LEFT_TO_RIGHT, ...RIGHT_TO_LEFT];
const PARAGRAPHS = [
  ...LEFT_TO_RIGHT.map((text) => paragraph(text)),
  ...RIGHT_TO_LEFT.map((text) => paragraph(`${text} 2006.`, 'RTL')),
];

const STYLES = `<office:automatic-styles>
<style:style style:name="RTL" style:family="paragraph"><style:paragraph-properties style:writing-mode="rl-tb"/></style:style>
<style:style style:name="Bold" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="Up" style:family="text"><style:text-properties style:text-position="super 58%"/></style:style>
<style:page-layout style:name="Page"/></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Page">
<style:header>${paragraph('running head')}</style:header><style:footer>${paragraph('page foot')}</style:footer>
</style:master-page></office:master-styles>`;

const cell = (content: string) => `<table:table-cell office:value-type="string">${content}</table:table-cell>`;
const table = (name: string, cells: string[], shapes = '') =>
  `<table:table table:name="${name}">${shapes}<table:table-column/>${cells.map((one) => `<table:table-row>${one}</table:table-row>`).join('')}</table:table>`;

describe('a text document', () => {
  const note = `<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body>${paragraph('small print')}</text:note-body></text:note>`;
  const body = [
    `<text:tracked-changes><text:changed-region text:id="c"><text:deletion><office:change-info><dc:creator>x</dc:creator><dc:date>2020-01-01T00:00:00</dc:date></office:change-info>${paragraph('withdrawn')}</text:deletion></text:changed-region></text:tracked-changes>`,
    ...PARAGRAPHS,
    paragraph(
      `<text:span text:style-name="Bold">infor</text:span>metrics${note} first<text:line-break/>second<text:tab/>third`,
    ),
    paragraph('webometrics<text:span text:style-name="Up">12</text:span> <text:change text:change-id="c"/> stays'),
    paragraph('<text:ruby><text:ruby-base>図書</text:ruby-base><text:ruby-text>としょ</text:ruby-text></text:ruby>館'),
    table('T', [cell(paragraph('upper cell')), cell(paragraph('lower cell'))]),
    paragraph(textBox('boxed words', 'text:anchor-type="as-char"')),
  ];
  const xml = flatOdf('text', body.join(''), STYLES);
  const flow = [
    ...SCRIPTS,
    'informetrics',
    'webometrics',
    'first second third',
    'small print',
    'upper cell',
    'boxed words',
    '図書館',
  ];

  test.each([
    ['doc', 'doc'],
    ['docx', 'docx'],
    ['rtf', 'rtf'],
    ['odt', 'odf'],
    ['pdf', 'pdf'],
    ['epub', 'epub'],
  ])('is read in full as %s', async (extension, type) => {
    const document = await converted('text.fodt', xml, extension);
    expect({ type: document.type, shortfall: document.shortfall }).toEqual({ type, shortfall: undefined });
    // An EPUB has no pages, and so no headers.
    expect(missing(document, type === 'epub' ? flow : [...flow, 'running head', 'page foot']), document.text).toEqual(
      [],
    );
    // LibreOffice prints tracked changes, struck through.
    const absent = ['metrics', 'Liberation', ...(type === 'pdf' || type === 'epub' ? [] : ['withdrawn'])];
    expect(missing(document, absent)).toEqual(absent);
  });
});

describe('a spreadsheet', () => {
  const commented = cell(
    `<office:annotation>${paragraph('margin remark')}</office:annotation>${paragraph('last cell')}`,
  );
  const number = '<table:table-cell office:value-type="float" office:value="36282"/>';
  const sheets =
    table('First', PARAGRAPHS.map(cell)) +
    table('Second leaf', [commented, number], `<table:shapes>${textBox('boxed words')}</table:shapes>`);
  const xml = flatOdf('spreadsheet', sheets, STYLES.replace('"Standard" style:page', '"Default" style:page'));

  test.each([
    ['xls', 'xls'],
    ['xlsx', 'xlsx'],
    ['ods', 'odf'],
  ])('is read in full as %s', async (extension, type) => {
    const document = await converted('sheet.fods', xml, extension);
    expect({ type: document.type, shortfall: document.shortfall }).toEqual({ type, shortfall: undefined });
    const phrases = [
      ...SCRIPTS,
      'second leaf',
      'last cell',
      'margin remark',
      'boxed words',
      '36282',
      'running head',
      'page foot',
    ];
    expect(missing(document, phrases), document.text).toEqual([]);
  });
});

describe('a presentation', () => {
  const notes = `<presentation:notes>${textBox('spoken aside', 'presentation:class="notes"')}</presentation:notes>`;
  const xml = flatOdf(
    'presentation',
    `<draw:page>${SCRIPTS.map((text) => textBox(text)).join('')}</draw:page><draw:page>${textBox('last slide')}${notes}</draw:page>`,
  );

  test.each([
    ['ppt', 'ppt'],
    ['pptx', 'pptx'],
    ['odp', 'odf'],
  ])('is read in full as %s', async (extension, type) => {
    const document = await converted('slides.fodp', xml, extension);
    expect({ type: document.type, shortfall: document.shortfall }).toEqual({ type, shortfall: undefined });
    expect(missing(document, [...SCRIPTS, 'last slide', 'spoken aside']), document.text).toEqual([]);
    expect(missing(document, ['click'])).toEqual(['click']);
  });
});
