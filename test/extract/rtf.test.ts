import { expect, test } from 'vitest';
import { latin1 } from '../support/documents.js';
import { reading } from '../support/reading.js';

const read = reading();
const FONTS = String.raw`{\fonttbl{\f0\fcharset0 Arial;}{\f1\fcharset204 Arial Cyr;}{\f2\fcharset128 Mincho;}}`;

test.each([
  ['plain words', String.raw`{\b infor}\-met${'\r\n'}rics\par a\tab b \{c\}`, 'informetrics\na b {c}'],
  ['a code page for each font', String.raw`\f0 caf\'e9 {\f1 \'e4\'e0} \'e9`, 'café да é'],
  ['the code page of the document', String.raw`\ansicpg1250 \'9ala`, 'šla'],
  ['two-byte characters, whose second byte may be a letter', String.raw`\f2 \'83K\'83\'58`, 'ガス'],
  ['Unicode, without its fallback', String.raw`\u1076?\uc2\u-10239\'3f\'3f\uc0\u-9216 x`, 'д𐐀x'],
  ['notes and headers, after the body', String.raw`{\header top}web{\footnote note} science`, 'web science\ntop\nnote'],
  ['the result of a field', String.raw`{\field{\*\fldinst HYPERLINK "x"}{\fldrslt link}}`, 'link'],
  ['a text box, once', String.raw`{\shp{\*\shpinst{\sp{\sn fill}{\sv 1}}{\shptxt boxed}}{\shprslt boxed}}`, 'boxed'],
  ['no hidden groups', String.raw`{\info{\author A}}{\*\new x}{\pict\bin3 }}}}{\deleted old}kept`, 'kept'],
])('RTF gives %s', async (_, body, text) => {
  const document = await read(latin1(String.raw`{\rtf1\ansi${FONTS}${body}}`));
  expect([document.type, document.text, document.shortfall]).toEqual(['rtf', text, undefined]);
});

test('RTF that ends early is damaged', async () => {
  expect(await read(String.raw`{\rtf1 some wor`)).toMatchObject({ text: 'some wor', shortfall: 'damaged' });
});
