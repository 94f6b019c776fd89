import type { Shortfall } from '../../model/document.js';
import { counted } from '../../system/printable.js';
import type { PartialExtraction } from '../context.js';
import { LIMITS } from '../limits.js';
import { READ_BY_OCR, recognise } from '../ocr.js';
import type { Ocr } from '../programs.js';
import { shortfallOf } from '../shortfall.js';
import { readPdfPage, render, type PdfPage } from './page.js';
import { bytesAt, stringFrom, withDocument, withMemory, withName, type Api } from './pdfium.js';

export interface PdfText extends PartialExtraction {
  readonly attachments: readonly Buffer[];
  /** Whether the fonts of some page do not say which letters they draw. */
  readonly isGarbled: boolean;
}

const DYNAMIC_FORM = 2;
/** From this many pages on, a first or last page that is a picture with a title is a cover, and not a scan. */
const LEAFLET = 4;
/** From this many pages on, so is a first page that is a picture alone. */
const BOOK = 12;

function attachments(api: Api, document: number): Buffer[] {
  return Array.from({ length: api._FPDFDoc_GetAttachmentCount(document) }, (_, i) =>
    withMemory(api, 4, (written) => {
      const attachment = api._FPDFDoc_GetAttachment(document, i);
      const size = api._FPDFAttachment_GetFile(attachment, 0, 0, written) ? bytesAt(api, written, 4).readUInt32LE() : 0;
      return withMemory(api, size + 1, (pointer) => {
        api._FPDFAttachment_GetFile(attachment, pointer, size, written);
        return Buffer.from(bytesAt(api, pointer, size));
      });
    }),
  );
}

const entry = (api: Api, document: number, name: string): string =>
  withName(api, name, (key) => stringFrom(api, (pointer, size) => api._FPDF_GetMetaText(document, key, pointer, size)));

/** The kinds of PDF whose text is never all there, however well each page reads. */
function shortfallOfKind(api: Api, document: number, text: string): Shortfall | undefined {
  if (api._FPDF_GetFormType(document) === DYNAMIC_FORM)
    return shortfallOf('partly-read', 'its form is drawn by script');
  // TeX stretches and stacks Arabic letters, and its words come out in pieces.
  const isByTex = /TeX\b|dvipdf/.test(`${entry(api, document, 'Producer')} ${entry(api, document, 'Creator')}`);
  return isByTex && /[\u0621-\u064a\ufb50-\ufdff\ufe70-\ufefc]{2}/.test(text)
    ? shortfallOf('partly-read', 'Arabic script set by TeX')
    : undefined;
}

function shortfallIn(pages: readonly (PdfPage | undefined)[]): Shortfall | undefined {
  const having = (...doubts: PdfPage['doubt'][]): number =>
    pages.filter((page) => page && doubts.includes(page.doubt)).length;
  const share = (count: number): string => `${count} of ${counted(pages.length, 'page')}`;
  const lost = pages.filter((page) => !page).length;
  if (lost > 0) return shortfallOf('damaged', `${share(lost)} cannot be read`);
  if (having('garbled') > 0) return shortfallOf('partly-read', `fonts hide the letters on ${share(having('garbled'))}`);
  if (having('picture', 'stamped') === pages.length) return shortfallOf('textless');
  function isCover(doubt: PdfPage['doubt'], i: number): boolean {
    if (doubt === 'stamped') return pages.length >= LEAFLET && (i === 0 || i === pages.length - 1);
    return pages.length >= BOOK && i === 0;
  }
  const isScan = (page: PdfPage | undefined, i: number): boolean =>
    page?.doubt !== undefined && !isCover(page.doubt, i);
  const scans = pages.filter(isScan).length;
  return scans > 0 ? shortfallOf('partly-read', `no text on ${share(scans)}`) : undefined;
}

/**
 * Reads with PDFium, which took 4.7 s of processor time for 1,324 pages of manuals, where pdf-parse took 12.5 s. Pages
 * whose words are not text go to OCR, if `ocr` is given.
 */
export function readWithPdfium(bytes: Uint8Array, ocr?: Ocr): Promise<PdfText> {
  return withDocument(bytes, async (api, document) => {
    const pages: (PdfPage | undefined)[] = [];
    let tried = 0;
    let recognised = false;
    for (let i = 0, count = api._FPDF_GetPageCount(document); i < count; i++) {
      const handle = api._FPDF_LoadPage(document, i);
      const page = handle ? readPdfPage(api, handle) : undefined;
      const seen =
        page?.doubt && ocr && tried++ < LIMITS.ocrPages ? await recognise(render(api, handle), ocr) : undefined;
      if (seen) recognised = true;
      pages.push(page && seen ? { text: `${page.text}\n${seen}` } : page);
      if (handle) api._FPDF_ClosePage(handle);
    }
    const text = pages.map((page) => page?.text ?? '').join('\n');
    return {
      text,
      title: entry(api, document, 'Title').trim() || undefined,
      reader: recognised ? 'pdfium+tesseract' : 'pdfium',
      isGarbled: pages.some((page) => page?.doubt === 'garbled'),
      // A portfolio has a single page, which only says that the documents are attached.
      attachments: pages.length === 1 ? attachments(api, document) : [],
      ...(recognised ? READ_BY_OCR : (shortfallOfKind(api, document, text) ?? shortfallIn(pages))),
    };
  });
}
