import type { Body } from '../../model/document.js';
import { bufferOf } from '../bytes.js';
import { readMembers } from '../containers/members.js';
import type { Context, PartialExtraction } from '../context.js';
import { damageIn } from '../pdf/damage.js';
import { readWithPdfium, type PdfText } from '../pdf/first-reader.js';
import { joined, shortfallOf, shortfallFrom } from '../shortfall.js';
import { supplemented } from '../supplement.js';

async function readFirst(bytes: Buffer, context: Context): Promise<Omit<PdfText, 'attachments'>> {
  try {
    const { attachments, ...result } = await readWithPdfium(bytes, context.ocr);
    if (attachments.length === 0) return result;
    const members = attachments.map((content, i) => ({ name: `attachment ${i + 1}`, read: () => content }));
    return { ...result, ...joined([result, await readMembers('pdfium', members, context)]) };
  } catch (error) {
    return { text: '', isGarbled: false, ...shortfallFrom(error) };
  }
}

/** What PDFium could not read is in doubt, so the second reader can prove a match but not an absence. */
async function withSecondReader(bytes: Buffer, first: PartialExtraction): Promise<PartialExtraction> {
  const { readWithPdfParse } = await import('../pdf/second-reader.js');
  const second = (await readWithPdfParse(bytes).catch(() => [])).join('\n').trim();
  const kept = first.text.trim();
  const text = kept ? supplemented(kept, second) : second;
  if (text === kept) return first;
  const why =
    first.shortfall && first.shortfall !== 'textless'
      ? {}
      : shortfallOf('partly-read', 'only the second reader found text');
  return { ...first, text, reader: kept ? 'pdfium+pdf-parse' : 'pdf-parse', ...why };
}

export async function read(body: Body, context: Context): Promise<PartialExtraction> {
  const bytes = bufferOf(body.bytes);
  const { isGarbled, ...first } = await readFirst(bytes, context);
  if (first.shortfall === 'encrypted') return first;
  const damage = damageIn(bytes);
  const result = damage ? { ...first, ...shortfallOf('damaged', damage) } : first;
  const needsSecond = result.shortfall === 'damaged' || !/\S/.test(result.text) || isGarbled;
  return needsSecond ? withSecondReader(bytes, result) : result;
}
