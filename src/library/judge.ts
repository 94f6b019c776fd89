import type { Reader } from '../model/reader.js';
import type { Body, DocumentType } from '../model/document.js';
import type { Outcome } from '../model/outcome.js';
import type { MatchMode } from '../model/visit.js';
import { DocumentJudge } from '../visit/check.js';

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
export async function judgeDocument(body: Body, options: JudgeOptions = {}): Promise<JudgedDocument> {
  const judge = await DocumentJudge.open({ ...options, env: process.env });
  const { verdict, document } = await judge.judge(body).finally(() => judge.close());
  const { type, reader, text } = document;
  const { outcome, reason = null } = verdict;
  return { outcome, reason, type, reader, found: judge.matcher.found(text), text };
}
