import { counted } from '../../system/printable.js';
import type { Result } from '../context.js';
import { LIMITS } from '../limits.js';
import { READ_BY_OCR, recognise } from '../ocr.js';
import { lack, type Lack } from '../shortfall.js';
import { readPage, render, type Page } from './page.js';
import { bytesAt, stringFrom, withDocument, withMemory, withName, type Api } from './pdfium.js';

const DYNAMIC_FORM = 2;
/** From these numbers of pages on, a cover may be a picture with a title on it, or a picture alone. */
const [LEAFLET, BOOK] = [4, 12];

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
function lackOfKind(api: Api, document: number, text: string): Lack | undefined {
  if (api._FPDF_GetFormType(document) === DYNAMIC_FORM) return lack('partly-read', 'its form is drawn by script');
  // TeX stretches and stacks Arabic letters, and its words come out in pieces.
  const isByTex = /TeX\b|dvipdf/.test(`${entry(api, document, 'Producer')} ${entry(api, document, 'Creator')}`);
  return isByTex && /[\u0621-\u064a\ufb50-\ufdff\ufe70-\ufefc]{2}/.test(text)
    ? lack('partly-read', 'Arabic script set by TeX')
    : undefined;
}

function lackIn(pages: readonly (Page | undefined)[]): Lack | undefined {
  const having = (...doubts: Page['doubt'][]): number =>
    pages.filter((page) => page && doubts.includes(page.doubt)).length;
  const share = (count: number): string => `${count} of ${counted(pages.length, 'page')}`;
  const lost = pages.filter((page) => !page).length;
  if (lost > 0) return lack('damaged', `${share(lost)} cannot be read`);
  if (having('garbled') > 0) return lack('partly-read', `fonts hide the letters on ${share(having('garbled'))}`);
  if (having('picture', 'stamped') === pages.length) return lack('textless');
  const isCover = (doubt: Page['doubt'], i: number): boolean =>
    doubt === 'stamped'
      ? pages.length >= LEAFLET && (i === 0 || i === pages.length - 1)
      : pages.length >= BOOK && i === 0;
  const isScan = (page: Page | undefined, i: number): boolean => page?.doubt !== undefined && !isCover(page.doubt, i);
  const scans = pages.filter(isScan).length;
  return scans > 0 ? lack('partly-read', `no text on ${share(scans)}`) : undefined;
}

/** Reads with PDFium. Pages whose words are not text go to OCR, if `ocr` names its languages. */
export function readWithPdfium(bytes: Uint8Array, ocr?: string): Promise<Result & { attachments: Buffer[] }> {
  return withDocument(bytes, async (api, document) => {
    const pages: (Page | undefined)[] = [];
    let [tried, recognised] = [0, false];
    for (let i = 0, count = api._FPDF_GetPageCount(document); i < count; i++) {
      const handle = api._FPDF_LoadPage(document, i);
      const page = handle ? readPage(api, handle) : undefined;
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
      // A portfolio is one page of excuses, with the documents attached.
      attachments: pages.length === 1 ? attachments(api, document) : [],
      ...(recognised ? READ_BY_OCR : (lackOfKind(api, document, text) ?? lackIn(pages))),
    };
  });
}
