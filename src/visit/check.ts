import { open, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { createExtractor } from '../extract/extractor.js';
import { requireOcr } from '../extract/programs.js';
import type { Reader } from '../extract/reader.js';
import { systemClock } from '../system/clock.js';
import type { Extraction } from '../model/document.js';
import { SECOND } from '../system/duration.js';
import { InputError, errorCode } from '../system/errors.js';
import type { Verdict } from '../model/outcome.js';
import { identify } from '../model/url.js';
import type { MatchMode } from '../model/visit.js';
import { createMatcher, type Matcher } from '../query/match.js';
import { parseQuery } from '../query/parse.js';
import { judge } from './judge.js';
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
/** A topic's defaults. */
const FETCH = { hostDelay: SECOND, timeout: 30 * SECOND, secondAttempt: 0, maxBytes: 100e6 };
const AT_ONCE = 4;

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
  if (!url)
    throw new InputError(`${input} is not a valid http or https URL.`, 'Give a full address, or the path of a file.');
  return url;
}

async function visitorFor(options: CheckOptions): Promise<Visitor> {
  const { query, match = 'words', ocr, render = false, allowPrivate = false, readers, env = process.env } = options;
  const { createVisitor } = await import('./visitor.js');
  return createVisitor(
    { query, match, ocr, render, fetch: { ...FETCH, allowPrivate } },
    { env, readers, clock: systemClock },
  );
}

function explained(matcher: Matcher, check: Omit<Check, 'found'>): Check {
  const text = check.document?.text ?? '';
  const found = matcher.found(text).map((term) => ({ term, passage: matcher.passage(text, term) ?? '' }));
  return { ...check, found };
}

/** Judges files and URLs as a round would, but with no second attempt. The results come in the order given. */
export async function* checkDocuments(inputs: readonly string[], options: CheckOptions = {}): AsyncGenerator<Check> {
  const { query, match = 'words', ocr, readers } = options;
  const matcher = createMatcher(query === undefined ? undefined : parseQuery(query), match);
  const urls = new Map(inputs.filter((input) => IS_URL.test(input)).map((input) => [input, requireUrl(input)]));
  for (const input of inputs) if (!urls.has(input)) await requireFile(input);
  if (ocr !== undefined) await requireOcr(ocr);
  const extractor = createExtractor({ ocr, readers });
  const visitor = urls.size > 0 ? await visitorFor(options) : undefined;

  async function checkOne(input: string): Promise<Check> {
    const url = urls.get(input);
    if (!url || !visitor) return checkFile(input);
    const { verdict, document, finalUrl } = await visitor.visit({ url });
    return explained(matcher, { input, verdict, finalUrl, document: document === 'unchanged' ? undefined : document });
  }

  async function checkFile(input: string): Promise<Check> {
    const bytes = await buffer((await open(input)).createReadStream({ end: LARGEST_FILE, highWaterMark: 1 << 20 }));
    const document = await extractor.extract({ bytes, name: input });
    const verdict = judge(matcher, document, [], bytes.length > LARGEST_FILE ? 'oversized' : undefined);
    return explained(matcher, { input, verdict, document });
  }

  const ahead: Promise<Check>[] = [];
  try {
    for (const input of inputs) {
      const check = checkOne(input);
      // A failure is thrown when its turn comes.
      check.catch(() => {});
      if (ahead.push(check) > AT_ONCE) yield await (ahead.shift() as Promise<Check>);
    }
    for (const check of ahead) yield await check;
  } finally {
    await visitor?.close();
    await Promise.allSettled(ahead);
    await extractor.close();
  }
}
