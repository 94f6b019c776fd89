// Judges single documents outside any round, for the command `check` and for the library.
import { open, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { createExtractor, type Extractor } from '../extract/extractor.js';
import type { Reader } from '../model/reader.js';
import type { Body, Extraction } from '../model/document.js';
import type { Verdict } from '../model/outcome.js';
import { identify } from '../model/url.js';
import { FETCH_DEFAULTS, fetchSettingsOf, type MatchMode } from '../model/visit.js';
import { matcherFor, type Matcher } from '../query/match.js';
import { parseQuery } from '../query/parse.js';
import { systemClock } from '../system/clock.js';
import { InputError, errorCode } from '../system/errors.js';
import { mapInOrder } from '../system/ordered-map.js';
import { judge } from './judge.js';
import { ReadBody } from './served.js';
import { markShell } from './stand-ins/shells.js';
import { requireTools } from './tools.js';
import type { Visitor, VisitorOptions } from './visitor.js';

export interface CheckOptions {
  /** Without a query, every readable document matches. */
  readonly query?: string;
  readonly match?: MatchMode;
  readonly ocr?: string;
  readonly render?: boolean;
  readonly allowPrivate?: boolean;
  readonly readers?: readonly Reader[];
  /** Gives TOPICTRAIL_CONTACT and the proxy settings. The default is the process's. */
  readonly env?: VisitorOptions['env'];
}

/** A verdict on one document, with its grounds. */
export interface Check {
  /** The file or URL, as given. */
  readonly input: string;
  readonly verdict: Verdict;
  readonly document?: Extraction;
  readonly finalUrl?: string;
  /** The query's words and phrases that occur, as typed. */
  readonly found: readonly { readonly term: string; readonly passage: string }[];
}

const IS_URL = /^[a-z][a-z\d+.-]+:\/\//i;
const LARGEST_FILE = 500e6;
const AT_ONCE = 4;

/** Reads documents that are already at hand, and tests them as a round does. */
export class DocumentJudge {
  private constructor(
    readonly matcher: Matcher,
    private readonly extractor: Extractor,
  ) {}

  /** Throws an `InputError` if the query is bad, or if OCR is asked for and cannot be done. */
  static async open({ query, match, ocr, readers, env = {} }: CheckOptions): Promise<DocumentJudge> {
    // A query that is given but blank is a mistake, and must not match everything.
    if (query !== undefined) parseQuery(query);
    await requireTools({ ocr }, env);
    return new DocumentJudge(matcherFor({ query, match }), createExtractor({ ocr, readers, env }));
  }

  /** `site:` is tested on the body's `name`, if that is a URL. */
  async judge(body: Body, cut?: 'oversized'): Promise<{ verdict: Verdict; document: Extraction }> {
    const document = markShell(new ReadBody(body, await this.extractor.extract(body)));
    const url = identify(body.name ?? '');
    return { verdict: judge(this.matcher, document, url ? [url] : [], cut), document };
  }

  close(): Promise<void> {
    return this.extractor.close();
  }
}

async function requireFile(path: string): Promise<void> {
  try {
    if ((await stat(path)).isDirectory()) throw new InputError(`${path} is a folder.`, 'Name the files in it.');
  } catch (error) {
    if (!['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes(errorCode(error) ?? '')) throw error;
    throw new InputError(`There is no file ${path}.`, 'Check the path. A URL starts with http:// or https://.');
  }
}

function requireUrl(input: string): string {
  const url = identify(input);
  if (url) return url;
  throw new InputError(`${input} is not a valid http or https URL.`, 'Give a full address, or the path of a file.');
}

async function visitorFor(options: CheckOptions): Promise<Visitor> {
  const { query, match = 'words', ocr, render = false, allowPrivate = false, readers, env = process.env } = options;
  const { createVisitor } = await import('./visitor.js');
  const fetch = fetchSettingsOf({ ...FETCH_DEFAULTS, secondAttempt: '0s', allowPrivate });
  return createVisitor({ query, match, ocr, render, fetch }, { env, readers, clock: systemClock });
}

function withPassages(matcher: Matcher, check: Omit<Check, 'found'>): Check {
  const text = check.document?.text ?? '';
  const found = matcher.found(text).map((term) => ({ term, passage: matcher.passage(text, term) ?? '' }));
  return { ...check, found };
}

/** Judges files and URLs as a round would, but with no second attempt. The results come in the order given. */
export async function* checkDocuments(inputs: readonly string[], options: CheckOptions = {}): AsyncGenerator<Check> {
  const files = await DocumentJudge.open(options);
  let visitor: Visitor | undefined;

  async function checkOne(input: string): Promise<Check> {
    if (visitor && IS_URL.test(input)) {
      const { verdict, document, finalUrl } = await visitor.visit({ url: requireUrl(input) });
      const read = document === 'unchanged' ? undefined : document;
      return withPassages(files.matcher, { input, verdict, finalUrl, document: read });
    }
    const bytes = await buffer((await open(input)).createReadStream({ end: LARGEST_FILE, highWaterMark: 1 << 20 }));
    const judged = await files.judge({ bytes, name: input }, bytes.length > LARGEST_FILE ? 'oversized' : undefined);
    return withPassages(files.matcher, { input, ...judged });
  }

  try {
    for (const input of inputs) {
      if (IS_URL.test(input)) requireUrl(input);
      else await requireFile(input);
    }
    if (inputs.some((input) => IS_URL.test(input))) visitor = await visitorFor(options);
    yield* mapInOrder(inputs, AT_ONCE, checkOne);
  } finally {
    await visitor?.close();
    await files.close();
  }
}
