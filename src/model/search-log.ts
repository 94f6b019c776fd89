import type { AnswerRecord } from './answer.js';
import type { HttpExchange } from './http.js';

/**
 * Why a query was sent.
 *
 * - `search`: to read a part of the topic. An engine's first such chunk is the unsplit query, and so its ranking.
 * - `setup`: to learn what a server can do.
 * - `test`: to see whether the engine obeys an operator.
 * - `control`: to see whether the engine is working.
 * - `reach`: to see how much of the topic the search has found.
 * - `probe`: to ask for particular pages.
 * - `move`: to find a lost page at a new address.
 * - `repeat`: to measure the noise floor.
 * - `answer`: to have an answer engine answer one question once.
 */
export type ChunkPurpose = 'answer' | 'search' | 'setup' | 'test' | 'control' | 'reach' | 'probe' | 'move' | 'repeat';

export interface Retrieval {
  readonly rank: number;
  /** The URL's identity. */
  readonly url: string;
}

/** What a scholarly source itself says of one result. */
export interface Abstract {
  readonly url: string;
  readonly title?: string;
  /** The title and the abstract. */
  readonly text: string;
  readonly insteadOfDownload: boolean;
}

/** What may be learnt about a chunk after it is opened. */
export interface ChunkState {
  /** Whether it was read to its end. */
  readonly finished: boolean;
  readonly claimedTotal?: number;
  readonly note?: string;
  /** Whatever the source needs in order to resume, or to plan a later round. It is stored as JSON. */
  readonly plan?: unknown;
}

export interface LoggedChunk extends ChunkState {
  readonly id: number;
  readonly purpose: ChunkPurpose;
  readonly query: string;
  readonly requests: number;
  readonly retrievals: readonly Retrieval[];
}

/** What one request has added to a chunk. */
export interface ChunkEntry {
  /** The request and reply, with keys removed. */
  readonly exchange?: HttpExchange;
  /** The requests that it took, answered or not. */
  readonly requests?: number;
  readonly retrievals?: readonly Retrieval[];
  readonly answer?: AnswerRecord;
  readonly abstracts?: readonly Abstract[];
  /** False where the results are no answer to the topic's query, so the source is not held to have returned them. */
  readonly counts?: boolean;
  /**
   * Ranks whose retrievals are withdrawn: they were a page repeated past the end, and are on record at their true
   * ranks.
   */
  readonly withdraws?: { readonly from: number; readonly to: number };
  /**
   * URLs that a working engine was asked for and did not have. Their absence is evidence even if the search is
   * unfinished.
   */
  readonly settles?: readonly string[];
  readonly state?: Partial<ChunkState>;
}

/** One source's record in one round. Each write is durable when it returns, so no paid request is made twice. */
export interface SearchLog {
  chunks(): LoggedChunk[];
  /** The chunks of the last earlier round in which this source was asked, or of the one `back` such rounds ago. */
  previousChunks(back?: number): LoggedChunk[];
  open(chunk: { readonly purpose: ChunkPurpose; readonly query: string; readonly plan?: unknown }): number;
  /** Stores an entry as one unit, and sends its URLs to be visited. */
  record(chunk: number, entry: ChunkEntry): void;
}

/** A chunk's query as it is stored. If it was limited to some dates, they follow it in brackets. */
export const withDates = (query: string, from: string | undefined, to: string | undefined): string =>
  (from ?? to) ? `${query} [${from ?? ''}..${to ?? ''}]` : query;

export const withoutDates = (stored: string): string => stored.replace(/ \[[\d-]*\.\.[\d-]*\]$/, '');
