import { createExtractor } from '../extract/extractor.js';
import { requireOcr } from '../extract/programs.js';
import type { Reader } from '../extract/reader.js';
import type { Body, DocumentType } from '../model/document.js';
import type { Outcome } from '../model/outcome.js';
import { identify } from '../model/url.js';
import type { MatchMode } from '../model/visit.js';
import { createMatcher } from '../query/match.js';
import { parseQuery } from '../query/parse.js';
import { judge } from '../visit/judge.js';

export interface JudgeOptions {
  /** Without a query, every readable document matches. */
  readonly query?: string;
  readonly match?: MatchMode;
  /** Read scans and images with Tesseract, in these languages: `eng`, or `eng+deu`. */
  readonly ocr?: string;
  readonly readers?: readonly Reader[];
}

export interface JudgedDocument {
  readonly outcome: Outcome;
  /** Why the outcome is `unknown`. */
  readonly reason: string | null;
  readonly type: DocumentType;
  readonly reader: string;
  /** The query's words and phrases that occur, as typed. */
  readonly found: readonly string[];
  readonly text: string;
}

/** Reads a document of any type and tests it, as a round does. `site:` is tested on its `name`, if that is a URL. */
export async function judgeDocument(
  body: Body,
  { query, match, ocr, readers }: JudgeOptions = {},
): Promise<JudgedDocument> {
  const matcher = createMatcher(query === undefined ? undefined : parseQuery(query), match);
  if (ocr !== undefined) await requireOcr(ocr);
  const extractor = createExtractor({ ocr, readers });
  const document = await extractor.extract(body).finally(() => extractor.close());
  const url = identify(body.name ?? '');
  const { outcome, reason = null } = judge(matcher, document, url ? [url] : []);
  const { type, reader, text } = document;
  return { outcome, reason, type, reader, found: matcher.found(text), text };
}
