import { typeNamed, type Body, type DocumentType, type Extraction, type Shortfall } from '../model/document.js';
import { hasBlankPart } from './bytes.js';
import type { Context, FormatModule, Tools } from './context.js';
import { detect, type Format } from './detect.js';
import { LIMITS } from './limits.js';
import { PARTLY_BLANK, Unreadable, shortfallOf, shortfallFrom } from './shortfall.js';

interface Entry {
  readonly type: DocumentType;
  readonly reader: string;
  readonly load: () => Promise<FormatModule>;
}

/** A reader loads only when a file needs it, and at most once. */
function entry(type: DocumentType, reader: string, load: Entry['load']): Entry {
  let loaded: Promise<FormatModule> | undefined;
  return { type, reader, load: () => (loaded ??= load()) };
}

const FORMATS: Readonly<Record<Format, Entry>> = {
  html: entry('html', 'html', () => import('./formats/html.js')),
  mhtml: entry('html', 'mhtml', () => import('./formats/mhtml.js')),
  text: entry('text', 'text', () => import('./formats/text.js')),
  xml: entry('xml', 'xml', () => import('./formats/xml.js')),
  pdf: entry('pdf', 'pdfium', () => import('./formats/pdf.js')),
  ps: entry('ps', 'postscript', () => import('./formats/postscript.js')),
  rtf: entry('rtf', 'rtf', () => import('./formats/rtf.js')),
  word2: entry('doc', 'doc', () => import('./formats/doc.js')),
  biff: entry('xls', 'sheetjs', () => import('./formats/xls.js')),
  compound: entry('other', 'compound', () => import('./formats/compound.js')),
  zip: entry('archive', 'zip', () => import('./formats/zip.js')),
  gzip: entry('archive', 'gzip', () => import('./formats/gzip.js')),
  tar: entry('archive', 'tar', () => import('./formats/tar.js')),
  other: entry('other', 'none', () => import('./formats/other.js')),
};

/** Their readers take linear time on any input, so they need no process of their own. */
export const TEXTUAL: readonly Format[] = ['html', 'text', 'xml'];

const ZIPPED: readonly (DocumentType | undefined)[] = ['docx', 'xlsx', 'pptx', 'odf', 'epub'];
const COMPOUND: readonly (DocumentType | undefined)[] = ['doc', 'xls', 'ppt'];

/** A body that gave no text. Where its container could not be opened, its name is the best sign of its type. */
export function unread(body: Body, format: Format, why: Shortfall): Extraction {
  const { type, reader } = FORMATS[format];
  const named = typeNamed(/\.(\w+)(?:[?#]|$)/.exec(body.name?.replace(/^\w+:\/\/[^/]*/, '') ?? '')?.[1] ?? '');
  const fits = (format === 'zip' && ZIPPED.includes(named)) || (format === 'compound' && COMPOUND.includes(named));
  return { type: fits && named ? named : type, reader, text: '', ...why };
}

function checked(extraction: Extraction): Extraction {
  const { text, shortfall } = extraction;
  if (text.length > LIMITS.characters) {
    const kept = text.slice(0, text.lastIndexOf(' ', LIMITS.characters) + 1);
    return { ...extraction, text: kept, ...shortfallOf('reader-limit', 'the text is too long') };
  }
  return shortfall || /\S/.test(text) ? extraction : { ...extraction, shortfall: 'textless' };
}

async function readAt(
  depth: number,
  body: Body,
  format: Format,
  shared: Omit<Context, 'readInner'>,
): Promise<Extraction> {
  const { type, reader, load } = FORMATS[format];
  // A reader that cannot be loaded says nothing about the file.
  const module = await load();
  try {
    if (depth > LIMITS.depth) throw new Unreadable('reader-limit', 'files are nested too deeply');
    const readInner = (inner: Body): Promise<Extraction> => readAt(depth + 1, inner, detect(inner), shared);
    const result = await module.read(body, { ...shared, readInner });
    return checked({
      type,
      reader,
      ...result,
      ...(TEXTUAL.includes(format) && hasBlankPart(body.bytes) && PARTLY_BLANK),
    });
  } catch (error) {
    return unread(body, format, shortfallFrom(error));
  }
}

/** Reads a body in this process. */
export const readBody = (body: Body, format: Format, tools: Tools = {}): Promise<Extraction> =>
  readAt(0, body, format, { ...tools, budget: { bytes: LIMITS.expandedBytes, members: LIMITS.members } });
