import type { z } from 'zod';
import type { AnswerOutcome } from '../model/answer.js';
import type { SourceProfile } from '../model/search.js';
import type { SourceDescription } from './source-type.js';

/** One demand of a query. `since` is a day, as `2026-01-31`; negated, it means before that day. */
export interface Condition {
  readonly kind: 'term' | 'site' | 'filetype' | 'since';
  readonly value: string;
  readonly negated: boolean;
  /** Other phrases, any one of which will do in its place. Only an engine that declares `or` is given them. */
  readonly orValues?: readonly string[];
}

/**
 * What an engine can do. Declare only what its vendor documents: each operator is still tested before it is trusted.
 */
export interface EngineLimits {
  /** The results on a full page. Leave it out where the server decides, and the first page will show it. */
  readonly pageSize?: number;
  /** The most results that one query gives. Leave it out where there is no such limit. */
  readonly cap?: number;
  /** Pages can only be read in order, each by the cursor of the one before. */
  readonly cursors?: boolean;
  /** No later page of a query can be had until its first has been read. */
  readonly firstPageFirst?: boolean;
  readonly requestsPerSecond: number;
  readonly maxCharacters?: number;
  readonly maxWords?: number;
  /** How to write a word so that it is neither dropped nor altered: `"word"` (the default), `+word` or `word`. */
  readonly words?: 'quoted' | 'plus' | 'bare';
  /** What stands before something excluded, such as `-` or `NOT `. Leave it out if nothing can be excluded. */
  readonly not?: string;
  /** How to write either of two phrases: `"a" OR "b"`, or the same in brackets. With it, many pages share a probe. */
  readonly or?: 'bare' | 'bracketed';
  /** False where `-"a b"` excludes each word. */
  readonly excludesPhrases?: boolean;
  readonly site?: boolean;
  readonly filetype?: boolean;
  /** Which of its results have a date to search by. Ranges of dates cover a query only if `all` have. */
  readonly dates?: 'all' | 'some';
}

export interface PageRequest {
  /** The query, written as the limits describe. Dates are no part of it. */
  readonly query: string;
  /** The first day and the last, as `2026-01-31`. */
  readonly from?: string;
  readonly to?: string;
  /** All that is wanted, for an engine that takes conditions as parameters. */
  readonly conditions: readonly Condition[];
  /** Both count from 0: pages, and results. */
  readonly page: number;
  readonly offset: number;
  readonly cursor?: string;
}

export interface EngineResult {
  readonly url: string;
  readonly title?: string;
  readonly snippet?: string;
  /** Anything that begins with a day, as `2026-01-31`. */
  readonly date?: string;
  /** A scholarly work's abstract, or '' if it has none. With the title, it is judged where the page cannot be read. */
  readonly abstract?: string;
}

export interface ResultPage {
  readonly results: readonly EngineResult[];
  /** Whether another page follows. Leave it out unless the engine says so. */
  readonly more?: boolean;
  readonly cursor?: string;
  readonly total?: number;
  /** Whether `total` is a count rather than an estimate. */
  readonly exact?: boolean;
  /**
   * Why some results may be missing, as when one of several indexes is down. The rest are kept, but prove no absence.
   */
  readonly partial?: string;
  /** False where the results are to be judged from their abstracts alone. */
  readonly download?: boolean;
}

export interface EngineRequest {
  readonly params?: Readonly<Record<string, string | number | boolean | undefined>>;
  readonly headers?: Readonly<Record<string, string | undefined>>;
  /** A body to POST. */
  readonly json?: unknown;
}

export interface EngineReply {
  readonly status: number;
  readonly text: string;
  /** The value of a header, by its name in lower case. */
  header?(name: string): string | undefined;
  /** The text of a success. Any other status throws the `EngineError` that it usually means. */
  ok(): string;
  /** Like `ok`, as JSON. */
  json(): unknown;
}

export interface EngineCall<Settings> {
  /** The source's address, with no slash at the end. */
  readonly url: string;
  readonly key: string | undefined;
  readonly settings: Settings;
  /** Whether requests say whom to write to. Some services are slower for those that do not. */
  readonly hasContact?: boolean;
  /** Makes a request and keeps it as evidence, without the key. */
  readonly fetch: (url: string, request?: EngineRequest) => Promise<EngineReply>;
}

/** What `prepare` learnt, to be used in place of what was declared. */
export interface Preparation<Settings> {
  readonly url?: string;
  readonly settings?: Settings;
  readonly limits?: Partial<EngineLimits>;
}

export interface AnswerRequest {
  readonly question: string;
  /** Given wherever the adapter takes one. */
  readonly model?: string;
}

/** What an answer engine said to one question. */
export interface Answer {
  readonly outcome: AnswerOutcome;
  /** Why it `failed`, in the vendor's words. */
  readonly failure?: string;
  /** The model that answered. */
  readonly model?: string;
  readonly text: string;
  readonly queries: readonly string[];
  /** Addresses as they are given. Repeats and tracking parameters are removed later. */
  readonly consulted: readonly string[];
  readonly cited: readonly string[];
  /** The searches that the vendor charges for. */
  readonly searches?: number;
  readonly tokens?: number;
  /** All that it cost, in the currency of the adapter's price, where the vendor says so. */
  readonly cost?: number;
}

/** How an engine answers questions. */
export interface Answering<Settings> {
  /** Whether a source must name a `model`. The adapter's price is then that of 1,000 searches by the model. */
  readonly takesModel: boolean;
  /** It gives no list of results, so a source must have `questions`. */
  readonly only: boolean;
  /** Throws as `page` does. An answer whose search failed is no error: it is returned, with that outcome. */
  answer(request: AnswerRequest, call: EngineCall<Settings>): Promise<Answer>;
}

/**
 * A search engine's adapter. It fetches one page of results and declares its limits. Paging, splitting, pacing,
 * retries, budgets and suspicion are done for it.
 */
export interface Engine<Settings = unknown> extends Omit<
  SourceDescription,
  'kind' | 'needsUrl' | 'cap' | 'needsQuestions'
> {
  readonly limits: EngineLimits;
  /** The keys that it adds to a source in a topic file. */
  readonly settings?: z.ZodType<Settings> & Pick<z.ZodObject, 'shape'>;
  profile(url: string, settings: Settings): Pick<SourceProfile, 'index' | 'scope' | 'yields' | 'country' | 'language'>;
  /** For an engine that searches a web archive by the dates of captures: the address of that pywb collection. */
  webArchive?(url: string): string;
  /** Runs once before a search, to read a server's own description of itself. */
  prepare?(call: EngineCall<Settings>): Promise<Preparation<Settings>>;
  /** Throws an `EngineError` unless the reply is a true answer. Any other error is taken for a reply of a new shape. */
  page(request: PageRequest, call: EngineCall<Settings>): Promise<ResultPage>;
  /** It is used in the place of `page` for a source that has `questions`. */
  readonly answers?: Answering<Settings>;
}

/** Infers an adapter's settings from their schema. */
export const defineEngine = <Settings>(engine: Engine<Settings>): Engine<Settings> => engine;

/** The adapter of a language model that searches the Web, and gives answers but no list of results. */
export function defineAnswerEngine<Settings>({
  answer,
  ...described
}: Omit<Engine<Settings>, 'limits' | 'page' | 'answers'> & {
  readonly answer: Answering<Settings>['answer'];
}): Engine<Settings> {
  return {
    ...described,
    limits: { requestsPerSecond: 1 },
    page: () => Promise.reject(new EngineError('refused', 'it only answers questions')),
    answers: { takesModel: true, only: true, answer },
  };
}

/** `throttled`, `unavailable` and `malformed` are tried again. The others end the request at once. */
export type EngineFault = 'throttled' | 'unavailable' | 'malformed' | 'quota' | 'key' | 'refused' | 'rewritten';

export class EngineError extends Error {
  override readonly name = 'EngineError';
  readonly fault: EngineFault;

  /** `detail` is the engine's own account, such as an error code. */
  constructor(fault: EngineFault, detail: string) {
    super(detail);
    this.fault = fault;
  }
}
