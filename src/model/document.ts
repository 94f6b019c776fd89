// prettier-ignore
export const DOCUMENT_TYPES = [
  'html', 'text', 'xml', 'pdf', 'ps', 'doc', 'docx', 'xls', 'xlsx', 'ppt', 'pptx', 'rtf', 'odf', 'epub',
  'archive', 'image', 'other',
] as const;
export type DocumentType = (typeof DOCUMENT_TYPES)[number];

const EXTENSIONS: Partial<Record<DocumentType, readonly string[]>> = {
  html: ['htm', 'xhtml', 'shtml'],
  text: ['txt', 'csv', 'tsv', 'json', 'md'],
  xml: ['rss', 'atom'],
  ps: ['eps', 'postscript'],
  odf: ['odt', 'ods', 'odp'],
  archive: ['zip', 'gz'],
  image: ['png', 'jpg', 'jpeg', 'gif', 'tif', 'tiff', 'webp'],
};

/** The type that a type name or a file extension stands for. */
export function typeNamed(name: string): DocumentType | undefined {
  const wanted = name.trim().toLowerCase().replace(/^\./, '');
  return DOCUMENT_TYPES.find((type) => type === wanted || EXTENSIONS[type]?.includes(wanted));
}

/**
 * Stands in a text where a reader may or may not see a word end, as before a superscript. Terms match on both
 * readings. It is Unicode's invisible separator.
 */
export const MAYBE_BREAK = '\u2063';

/**
 * Stands in a text for a ligature whose letters the file does not name, as in many PDFs. A term matches with any
 * common ligature in its place. It is Unicode's object replacement character.
 */
export const LOST_LIGATURE = '\ufffc';

/** A document's bytes, with any content encoding undone. */
export interface Body {
  readonly bytes: Uint8Array;
  /** The Content-Type header, which is only a hint. */
  readonly contentType?: string;
  /** The address or file name, which is only a hint. */
  readonly name?: string;
}

/** Why the text read from a document may not be all of it. Each is a reason for the outcome `unknown`. */
export const SHORTFALLS = {
  encrypted: 'The file is encrypted.',
  textless: 'The file is a scan or an image, and holds no text.',
  'script-only': 'The page is empty until its scripts run.',
  damaged: 'The file is damaged.',
  'partly-read': 'Only part of the text could be read.',
  'unsupported-type': 'No reader knows this type of file.',
  'reader-limit': 'Reading the file passed a limit on time, memory, expansion or nesting.',
} as const;

export type ShortfallReason = keyof typeof SHORTFALLS;

/** Says why a text may not be the whole text. It is empty if the text is whole. */
export interface Shortfall {
  /** Present unless `text` is the whole text. */
  readonly shortfall?: ShortfallReason;
  /** More about it, for people to read. */
  readonly shortfallDetail?: string;
}

/** What was read from a body. */
export interface Extraction extends Shortfall {
  readonly type: DocumentType;
  /** The name of the reader that gave the text. */
  readonly reader: string;
  readonly charset?: string;
  /** All that a reader sees, the title included, with a line break between blocks. */
  readonly text: string;
  readonly title?: string;
  /** Link targets as written. Most are never needed, so they are resolved only on demand. */
  readonly links?: readonly string[];
  /** The targets of `<base>` and `rel=canonical`, as written. */
  readonly base?: string;
  readonly canonical?: string;
  /** The content of a meta refresh that a browser would follow. */
  readonly refresh?: string;
  readonly hasPasswordField?: boolean;
}

/** The `reader` of a text that a browser made by running the page's scripts. */
const BROWSER_READER = 'chromium';

/** The `reader` of a title and abstract that a scholarly source gave, in the place of the work's own page. */
export const ABSTRACT_READER = 'abstract';

/** The readers that are separate programs, which another machine may not have. */
const PROGRAM_READERS: readonly string[] = [BROWSER_READER, 'tesseract', 'ghostscript'];

export const wasRendered = (reader: string): boolean => reader === BROWSER_READER;

/** Readers that worked together are joined by a plus, as in `pdfium+tesseract`. */
export const usedProgram = (reader: string): boolean =>
  reader.split('+').some((name) => PROGRAM_READERS.includes(name));
