import { bytesAt, stringFrom, withMemory, withName, type Api } from './pdfium.js';
import { isGarbled, tidy } from './text.js';

export interface PdfPage {
  readonly text: string;
  /**
   * `picture`: its words, if any, are not text. `stamped`: it is a picture with a line or two on it.
   * `garbled`: its fonts do not say which letters they draw.
   */
  readonly doubt?: 'picture' | 'stamped' | 'garbled';
}

const OBJECT = { path: 2, image: 3, form: 5 } as const;
const ANNOTATION = { link: 2, popup: 16, widget: 20 } as const;
/** Fewer letters than this, such as a page number, do not count as text. */
const NEXT_TO_NONE = 12;
/** Fewer letters than this on a scan may be only a library's download stamp. */
const STAMP = 300;
/** More paths than this, on a page without text, are probably letters drawn as shapes. */
const OUTLINED_LETTERS = 300;
/** On a long page, one character in this many is tested for a font that hides its letter. */
const SAMPLE_STEP = 23;

/** How much of a page's area is images, and how many paths it draws. */
function survey(api: Api, page: number): { covered: number; paths: number } {
  let area = 0;
  let paths = 0;
  const holdsImage = (object: number, depth: number): boolean => {
    const type = api._FPDFPageObj_GetType(object);
    if (type === OBJECT.path) paths += Math.max(1, api._FPDFPath_CountSegments(object) / 20);
    if (type !== OBJECT.form || depth > 8) return type === OBJECT.image;
    const length = api._FPDFFormObj_CountObjects(object);
    return Array.from({ length }, (_, i) => holdsImage(api._FPDFFormObj_GetObject(object, i), depth + 1)).includes(
      true,
    );
  };
  withMemory(api, 16, (box) => {
    for (let i = api._FPDFPage_CountObjects(page) - 1; i >= 0; i--) {
      const object = api._FPDFPage_GetObject(page, i);
      if (!holdsImage(object, 0) || !api._FPDFPageObj_GetBounds(object, box, box + 4, box + 8, box + 12)) continue;
      const [left = 0, bottom = 0, right = 0, top = 0] = api.HEAPF32.subarray(box / 4, box / 4 + 4);
      area += (right - left) * (top - bottom);
    }
  });
  return { covered: area / (api._FPDF_GetPageWidthF(page) * api._FPDF_GetPageHeightF(page)), paths };
}

function pictureDoubt(api: Api, page: number, text: string): PdfPage['doubt'] {
  const letters = text.length > 2 * STAMP ? STAMP : text.replace(/\P{L}/gu, '').length;
  if (letters >= STAMP) return undefined;
  const { covered, paths } = survey(api, page);
  if (letters < NEXT_TO_NONE) return covered > 0.2 || paths > OUTLINED_LETTERS ? 'picture' : undefined;
  // Slides, too, are a few words on a picture, but they lie on their side.
  return covered > 0.7 && api._FPDF_GetPageHeightF(page) > api._FPDF_GetPageWidthF(page) ? 'stamped' : undefined;
}

/** Comments, typed-on text and what was entered in forms. */
function annotations(api: Api, page: number): string[] {
  return Array.from({ length: api._FPDFPage_GetAnnotCount(page) }, (_, i) => {
    const annotation = api._FPDFPage_GetAnnot(page, i);
    const kind = api._FPDFAnnot_GetSubtype(annotation);
    const text =
      kind === ANNOTATION.link || kind === ANNOTATION.popup
        ? ''
        : withName(api, kind === ANNOTATION.widget ? 'V' : 'Contents', (key) =>
            stringFrom(api, (pointer, size) => api._FPDFAnnot_GetStringValue(annotation, key, pointer, size)),
          );
    api._FPDFPage_CloseAnnot(annotation);
    return text;
  }).filter((text) => text !== '' && text !== 'Off');
}

/** Fixes the two places where PDFium's text says less than its list of characters. */
function corrected(api: Api, layer: number, raw: string): string {
  const indexAt = (at: number): number => api._FPDFText_GetCharIndexFromTextIndex(layer, at);
  const placeOf = (at: number): string =>
    withMemory(api, 16, (point) => {
      api._FPDFText_GetCharOrigin(layer, indexAt(at), point, point + 8);
      return bytesAt(api, point, 16).toString('latin1');
    });
  return (
    raw
      // One mark serves for a line-end hyphen and for a glyph that stands for nothing.
      .replace(/\ufffe/g, (mark, at: number) => (api._FPDFText_GetUnicode(layer, indexAt(at)) === 0 ? '\0' : mark))
      // In turning Arabic round, it also turns the two letters of the lam-alef ligature.
      .replace(/[اأإآ]ل/g, (pair, at: number) => (placeOf(at) === placeOf(at + 1) ? `ل${pair[0]}` : pair))
  );
}

export function readPdfPage(api: Api, page: number): PdfPage {
  const layer = api._FPDFText_LoadPage(page);
  const count = Math.max(0, api._FPDFText_CountChars(layer));
  const raw = withMemory(api, 4 * count + 2, (pointer) => {
    const written = api._FPDFText_GetText(layer, 0, count, pointer);
    return corrected(api, layer, bytesAt(api, pointer, 2 * Math.max(0, written - 1)).toString('utf16le'));
  });
  const step = count > 20 * SAMPLE_STEP ? SAMPLE_STEP : 1;
  let unmapped = 0;
  for (let i = 0; i < count; i += step) if (api._FPDFText_HasUnicodeMapError(layer, i) === 1) unmapped += step;
  api._FPDFText_ClosePage(layer);
  const doubt = isGarbled(raw, unmapped) ? 'garbled' : pictureDoubt(api, page, raw);
  return { text: [tidy(raw, unmapped > count / 2), ...annotations(api, page)].join('\n'), doubt };
}

const DOTS_PER_POINT = 300 / 72;
const LONGEST_SIDE = 5000;
const GREY = 1;
const WHITE = 0xffffffff;

/** The page as a grey picture in the PGM format, for OCR. */
export function render(api: Api, page: number): Buffer {
  const sides = [api._FPDF_GetPageWidthF(page), api._FPDF_GetPageHeightF(page)];
  const scale = Math.min(DOTS_PER_POINT, LONGEST_SIDE / Math.max(...sides));
  const [width = 1, height = 1] = sides.map((side) => Math.ceil(side * scale));
  return withMemory(api, width * height, (pixels) => {
    const bitmap = api._FPDFBitmap_CreateEx(width, height, GREY, pixels, width);
    api._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    api._FPDF_RenderPageBitmap(bitmap, page, 0, 0, width, height, 0, 0);
    api._FPDFBitmap_Destroy(bitmap);
    return Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), bytesAt(api, pixels, width * height)]);
  });
}
