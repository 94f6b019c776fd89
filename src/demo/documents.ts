import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

/** Plain words and addresses, which need no escaping in any format. */
export interface DemoContent {
  readonly title: string;
  readonly sentences: readonly string[];
  readonly links: readonly string[];
  /** The entries of its site's menu. Only HTML shows them. */
  readonly menu?: readonly string[];
}

function html({ title, sentences, links, menu = [] }: DemoContent): string {
  const entries = menu.map((entry) => `<div><a href="/${entry.toLowerCase()}/">${entry}</a></div>`).join('');
  const further = links.map((link) => `<li><a href="${link}">Further reading</a></li>`).join('');
  const main = `<h1>${title}</h1>${sentences.map((sentence) => `<p>${sentence}</p>`).join('')}`;
  return `<!doctype html><html lang="en"><title>${title}</title><div>${entries}</div><div>${main}</div><nav><ul>${further}</ul></nav></html>`;
}

function pdf({ title, sentences }: DemoContent): string {
  const lines = [title, ...sentences].map((line) => `(${line})'`).join('\n');
  const drawing = `BT /Body 9 Tf 14 TL 50 800 Td\n${lines}\nET`;
  const font = '<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>';
  const objects = [
    '<</Type/Catalog/Pages 2 0 R>>',
    '<</Type/Pages/Count 1/Kids[3 0 R]>>',
    `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</Body ${font}>>>>/Contents 4 0 R>>`,
    `<</Length ${drawing.length}>>stream\n${drawing}\nendstream`,
  ].map((object, n) => `${n + 1} 0 obj\n${object}\nendobj\n`);
  const body = `%PDF-1.7\n${objects.join('')}`;
  const places = objects.map((object) => `${String(body.indexOf(object)).padStart(10, '0')} 00000 n\r\n`).join('');
  return `${body}xref\n0 5\n0000000000 65535 f\r\n${places}trailer<</Root 1 0 R/Size 5>>\nstartxref\n${body.length}\n%%EOF`;
}

function docx({ title, sentences }: DemoContent): Promise<Uint8Array> {
  const ooxml = 'http://schemas.openxmlformats.org';
  const paragraphs = [title, ...sentences].map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join('');
  const mainType = 'application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml';
  const parts = {
    '[Content_Types].xml':
      `<Types xmlns="${ooxml}/package/2006/content-types">` +
      `<Override PartName="/word/document.xml" ContentType="${mainType}"/></Types>`,
    '_rels/.rels':
      `<Relationships xmlns="${ooxml}/package/2006/relationships">` +
      `<Relationship Id="main" Target="word/document.xml" ` +
      `Type="${ooxml}/officeDocument/2006/relationships/officeDocument"/></Relationships>`,
    'word/document.xml': `<w:document xmlns:w="${ooxml}/wordprocessingml/2006/main"><w:body>${paragraphs}</w:body></w:document>`,
  };
  const zip = new ZipFile();
  // A fixed date, so that the same content gives the same bytes.
  const mtime = new Date(2020, 0, 1);
  for (const [name, xml] of Object.entries(parts)) zip.addBuffer(Buffer.from(xml), name, { mtime });
  zip.end();
  return buffer(zip.outputStream);
}

export const FORMATS = {
  html: { contentType: 'text/html; charset=utf-8', write: html },
  pdf: { contentType: 'application/pdf', write: pdf },
  docx: { contentType: 'application/octet-stream', write: docx },
  txt: {
    contentType: 'text/plain',
    write: ({ title, sentences }: DemoContent) => [title, '', ...sentences].join('\n'),
  },
} as const;

export type DemoFormat = keyof typeof FORMATS;
