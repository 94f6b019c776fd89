import { fileTypeFromBuffer } from 'file-type';
import type { Body } from '../../model/document.js';
import type { Context, PartialExtraction } from '../context.js';
import { READ_BY_OCR, recognise } from '../ocr.js';
import { shortfallOf } from '../shortfall.js';

// Tesseract takes anything that it does not know as a picture for a list of files to open.
const TESSERACT_READS = new Set(['png', 'jpg', 'gif', 'tif', 'bmp', 'webp', 'jp2']);

/** Pictures, and files that no reader knows. */
export async function read({ bytes }: Body, { ocr }: Context): Promise<PartialExtraction> {
  const kind = await fileTypeFromBuffer(bytes);
  if (!kind?.mime.startsWith('image/')) return { text: '', ...shortfallOf('unsupported-type', kind?.mime) };
  if (!ocr || !TESSERACT_READS.has(kind.ext)) return { type: 'image', text: '', ...shortfallOf('textless') };
  const text = await recognise(bytes, ocr);
  const why = text
    ? READ_BY_OCR
    : shortfallOf('textless', text === undefined ? 'Tesseract failed' : 'OCR found no text');
  return { type: 'image', reader: 'tesseract', text: text ?? '', ...why };
}
