import { deflateSync } from 'node:zlib';
import CFB from 'cfb';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

export const latin1 = (text: string) => Buffer.from(text, 'latin1');

export function zip(files: Record<string, string | Uint8Array>) {
  const archive = new ZipFile();
  for (const [name, content] of Object.entries(files)) archive.addBuffer(Buffer.from(content), name);
  archive.end();
  return buffer(archive.outputStream);
}

export function compound(streams: Record<string, Uint8Array>): Buffer {
  const container = CFB.utils.cfb_new();
  for (const [name, content] of Object.entries(streams)) CFB.utils.cfb_add(container, name, content);
  return CFB.write(container, { type: 'buffer' });
}

/** Little-endian numbers of one size in bytes. */
export const numbers = (size: 2 | 4, ...values: number[]) =>
  Buffer.from((size === 2 ? Uint16Array : Uint32Array).from(values).buffer);

/** A page's content: lines of text from its top. */
export const shown = (...lines: string[]) =>
  `BT /F 12 Tf 14 TL 72 720 Td ${lines.map((line) => `(${line}) '`).join(' ')} ET`;
/** A page's content: a picture that covers it. */
export const SCAN = 'q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID f0> EI Q';

const stream = (content: string) => {
  const packed = deflateSync(latin1(content)).toString('latin1');
  return `<< /Length ${packed.length} /Filter /FlateDecode >>\nstream\n${packed}\nendstream`;
};

/** A PDF of some pages' contents. `letters` maps the font's codes to Unicode, both in hexadecimal. */
export function pdf(
  contents: string[],
  { letters = {}, page = '', trailer = '', objects: more = [] as string[] } = {},
) {
  const pairs = Object.entries(letters).map(([code, letter]) => `<${code}> <${String(letter)}>`);
  const objects = [
    '<< /Type /Catalog /Pages 2 0 R >>',
    `<< /Type /Pages /Count ${contents.length} /Kids [${contents.map((_, i) => `${5 + 2 * i} 0 R`).join(' ')}] >>`,
    `<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding ${pairs.length > 0 ? '/ToUnicode 4 0 R' : ''} >>`,
    stream(
      `begincmap 1 begincodespacerange <00> <ff> endcodespacerange ${pairs.length} beginbfchar ${pairs.join(' ')} endbfchar endcmap`,
    ),
    ...contents.flatMap((content, i) => [
      `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> /Contents ${6 + 2 * i} 0 R ${page} >>`,
      stream(content),
    ]),
    ...more,
  ];
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  objects.forEach((object, i) => {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${i + 1} 0 obj\n${object}\nendobj\n`;
  });
  return latin1(
    `${file}${table}trailer\n<< /Size ${objects.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`,
  );
}

const WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';

export const wordRun = (text: string) => `<w:r><w:t xml:space="preserve">${text}</w:t></w:r>`;

export const relationships = (targets: Record<string, string>) =>
  `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${Object.entries(targets)
    .map(
      ([target, kind], i) =>
        `<Relationship Id="r${i}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`;

export const docx = (paragraph: string, parts: Record<string, string | Uint8Array> = {}) =>
  zip({ 'word/document.xml': `<w:document ${WORD}><w:body><w:p>${paragraph}</w:p></w:body></w:document>`, ...parts });

/** A PowerPoint record: an atom of bytes, or a container of records. */
export function record(type: number, content: Buffer | Buffer[], instance = 0) {
  const data = Array.isArray(content) ? Buffer.concat(content) : content;
  return Buffer.concat([
    numbers(2, (instance << 4) | (Array.isArray(content) ? 15 : 0), type),
    numbers(4, data.length),
    data,
  ]);
}

export const slideText = (text: string, kind = 1) => [
  record(3999, numbers(4, kind)),
  record(4000, Buffer.from(text, 'utf16le')),
];

/** The streams of a presentation. Each save appends the records that it changes, by their ids. */
export function presentation(...saves: Record<number, Buffer>[]) {
  let [stream, lastEdit] = [Buffer.alloc(0), 0];
  const append = (bytes: Buffer) => (stream = Buffer.concat([stream, bytes])).length - bytes.length;
  for (const save of saves) {
    const entries = Object.entries(save).flatMap(([id, bytes]) => [(1 << 20) | Number(id), append(bytes)]);
    lastEdit = append(record(4085, numbers(4, 0, 0, lastEdit, append(record(6002, numbers(4, ...entries))))));
  }
  return { 'PowerPoint Document': stream, 'Current User': record(4086, numbers(4, 20, 0xe391c05f, lastEdit)) };
}
