import * as XLSX from '@e965/xlsx';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import {
  compound,
  docx,
  latin1,
  numbers,
  presentation,
  record,
  relationships,
  slideText,
  wordRun,
  zip,
} from '../support/documents.js';
import { missing, reading } from '../support/reading.js';

const read = reading();

describe('DOCX', () => {
  test('has its body read by mammoth, and the rest from its parts', async () => {
    const ruby = `<w:r><w:ruby><w:rt>${wordRun('としょ')}</w:rt><w:rubyBase>${wordRun('図書')}</w:rubyBase></w:ruby></w:r>${wordRun('館')}`;
    const body = `${wordRun('infor')}${wordRun('metrics')}<w:r><w:br/></w:r>${wordRun('next ')}<w:del><w:r><w:delText>withdrawn</w:delText></w:r></w:del>${ruby}`;
    const document = await read(
      await docx(body, {
        'word/header1.xml': `<w:hdr><w:p>${wordRun('running head')}</w:p></w:hdr>`,
        'word/charts/chart1.xml': '<c:chartSpace><c:v>axis label</c:v></c:chartSpace>',
        'word/fontTable.xml': '<w:fonts><w:font w:name="Arial"/></w:fonts>',
      }),
    );
    expect([document.type, document.reader, document.shortfall]).toEqual(['docx', 'mammoth', undefined]);
    const phrases = ['informetrics next', '図書館', 'running head', 'axis label', 'withdrawn', 'arial'];
    expect(missing(document, phrases)).toEqual(['withdrawn', 'arial']);
  });

  test('shows the pages and documents that it wraps', async () => {
    const document = await read(
      await docx(wordRun('outer'), {
        'word/_rels/document.xml.rels': relationships({ '/page.html': 'aFChunk', 'embeddings/a.docx': 'package' }),
        'page.html': '<p>wrapped page',
        'word/embeddings/a.docx': await docx(wordRun('inner document')),
      }),
    );
    expect(missing(document, ['outer', 'wrapped page', 'inner document'])).toEqual([]);
  });

  test('that is cut short gives what there is', async () => {
    const whole = await docx(wordRun('first words'), { 'word/footer1.xml': wordRun('foot') });
    const cut = whole.subarray(0, whole.indexOf('word/footer1.xml'));
    expect(await read(cut)).toMatchObject({ type: 'docx', text: 'first words', shortfall: 'damaged' });
  });

  test('with a password is encrypted', async () => {
    const locked = compound({ EncryptedPackage: Buffer.alloc(99) });
    expect(await read(locked, { name: 'a.docx' })).toMatchObject({ type: 'docx', shortfall: 'encrypted' });
  });
});

describe('DOC', () => {
  function header(version: number, flags = 0) {
    const bytes = Buffer.alloc(1024);
    numbers(2, 0xa5ec, version, 0, 0x409, 0, flags).copy(bytes);
    return bytes;
  }

  test('follows its table of pieces, and shows the results of fields only', async () => {
    const [first, second] = ['\x13 HYPERLINK "hidden" \x14infor\x1f', 'метрия\x15\x07cell\r'];
    const stream = Buffer.concat([header(193), Buffer.from(second, 'utf16le'), latin1(`${first}stale`)]);
    const places = [0x40000000 + 2 * (1024 + 2 * second.length), 1024].flatMap((place) => [
      numbers(2, 0),
      numbers(4, place),
      numbers(2, 0),
    ]);
    const table = Buffer.concat([
      latin1('\x02'),
      numbers(4, 28, 0, first.length, first.length + second.length),
      ...places,
    ]);
    numbers(4, 0, table.length).copy(stream, 0x1a2);
    expect(await read(compound({ WordDocument: stream, '0Table': table }))).toEqual({
      type: 'doc',
      reader: 'doc',
      text: 'inforметрия\ncell\n',
    });
  });

  test('of Word 6 is read in the code page that its bytes show', async () => {
    const text = 'Наука о цитировании изучает, как одни работы опираются на другие';
    const stream = Buffer.concat([header(101), iconv.encode(text, 'windows-1251')]);
    numbers(4, 1024, stream.length).copy(stream, 24);
    expect(await read(compound({ WordDocument: stream }))).toMatchObject({ text, charset: 'windows-1251' });
  });

  test('whose text has been blanked is damaged', async () => {
    const stream = Buffer.concat([header(101), latin1('what is left'), Buffer.alloc(512)]);
    numbers(4, 1024, stream.length).copy(stream, 24);
    expect(await read(compound({ WordDocument: stream }))).toMatchObject({
      text: 'what is left',
      shortfall: 'damaged',
    });
  });

  test('with a password is encrypted', async () => {
    expect(await read(compound({ WordDocument: header(193, 0x100) }))).toMatchObject({
      type: 'doc',
      shortfall: 'encrypted',
    });
  });
});

test.each(['xls', 'xlsx'] as const)('%s gives every sheet, with cells as they are shown', async (bookType) => {
  const book = XLSX.utils.book_new();
  XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet([['infor', 'metrics']]), 'One');
  XLSX.utils.book_append_sheet(book, XLSX.utils.aoa_to_sheet([['наука', { t: 'n', v: 38718, z: 'mmmm yyyy' }]]), 'Two');
  const text = 'One\ninfor\tmetrics\nTwo\nнаука\tJanuary 2006';
  expect(await read(XLSX.write(book, { bookType, type: 'buffer' }))).toEqual({
    type: bookType,
    reader: 'sheetjs',
    text,
  });
});

test('PPT gives its slides as last saved, without the prompts of its master', async () => {
  const master = record(1016, [...slideText('Click to edit', 0), ...slideText('On every slide', 4)]);
  const streams = presentation(
    { 1: master, 2: record(1006, slideText('first draft')) },
    { 2: record(1006, slideText('final\rwords')) },
  );
  expect(await read(compound(streams))).toEqual({ type: 'ppt', reader: 'ppt', text: 'On every slide\nfinal\nwords' });
});

test('PPTX gives its slides in order, their notes, and what their layouts show', async () => {
  const shape = (text: string, more = '') => `<p:sp>${more}<a:p><a:r><a:t>${text}</a:t></a:r></a:p></p:sp>`;
  const document = await read(
    await zip({
      'ppt/slides/slide10.xml': shape('tenth'),
      'ppt/slides/slide2.xml': shape('second'),
      'ppt/slides/_rels/slide2.xml.rels': relationships({ '../slideLayouts/slideLayout1.xml': 'slideLayout' }),
      'ppt/notesSlides/notesSlide1.xml': shape('spoken'),
      'ppt/slideLayouts/slideLayout1.xml': shape('Click to edit', '<p:ph type="title"/>') + shape('banner'),
      'ppt/slideLayouts/slideLayout2.xml': shape('unused'),
    }),
  );
  expect(document).toEqual({ type: 'pptx', reader: 'pptx', text: 'second\ntenth\nspoken\nbanner' });
});

test('OpenDocument keeps notes out of the sentence, and knows when it is encrypted', async () => {
  const note =
    '<text:note><text:note-citation>1</text:note-citation><text:note-body><text:p>aside</text:p></text:note-body></text:note>';
  const files = {
    mimetype: 'application/vnd.oasis.opendocument.text',
    'content.xml': `<text:p>web${note}<text:s/>science</text:p>`,
  };
  expect(await read(await zip(files))).toEqual({ type: 'odf', reader: 'odf', text: 'web science\naside' });
  const locked = await zip({ ...files, 'META-INF/manifest.xml': '<manifest:encryption-data/>' });
  expect(await read(locked)).toMatchObject({ type: 'odf', shortfall: 'encrypted' });
});

test('EPUB is read in the order of its spine, and a missing or locked chapter is noticed', async () => {
  const item = (id: string) => `<item id="${id}" href="${id}%201.xhtml" media-type="application/xhtml+xml"/>`;
  const files = {
    'META-INF/container.xml': '<container/>',
    'O/book.opf': `<package>${item('a')}${item('b')}<itemref idref="b"/><itemref idref="a"/></package>`,
    'O/b 1.xhtml': '<p>opening</p>',
  };
  const whole = { ...files, 'O/a 1.xhtml': '<p>ending</p>' };
  expect(await read(await zip(whole))).toEqual({ type: 'epub', reader: 'epub', text: 'opening\nending' });
  expect(await read(await zip(files))).toMatchObject({ text: 'opening', shortfall: 'damaged' });
  const locked = await zip({ ...whole, 'META-INF/encryption.xml': '<CipherReference URI="O/a%201.xhtml"/>' });
  expect((await read(locked)).shortfall).toBe('encrypted');
});
