import type { HttpExchange } from './http.js';

export interface Retrieval {
  readonly rank: number;
  /** The URL's identity. */
  readonly url: string;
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
  readonly purpose: string;
  readonly query: string;
  readonly requests: number;
  readonly retrievals: readonly Retrieval[];
}

/** One request's worth of news about a chunk. */
export interface ChunkEntry {
  /** The request and reply, with keys removed. */
  readonly exchange?: HttpExchange;
  /** The requests that it took, answered or not. */
  readonly requests?: number;
  readonly retrievals?: readonly Retrieval[];
  /** False where the results are no answer to the topic's query, so the source is not held to have returned them. */
  readonly counts?: boolean;
  readonly state?: Partial<ChunkState>;
}

/** One source's record in one round. Each write is durable when it returns, so no paid request is made twice. */
export interface SearchLog {
  chunks(): LoggedChunk[];
  /** The chunks of the last earlier round in which this source was asked. */
  previousChunks(): LoggedChunk[];
  open(chunk: { readonly purpose: string; readonly query: string; readonly plan?: unknown }): number;
  /** Stores an entry as one unit, and sends its URLs to be visited. */
  record(chunk: number, entry: ChunkEntry): void;
}
