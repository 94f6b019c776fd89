/** What a source searches. Topic size is estimated only from sources of one scope. */
export interface SourceProfile {
  readonly kind: 'engine' | 'list' | 'crawl';
  /** The type in the topic file, such as `serpapi`; `imported` where nothing more is known. */
  readonly vendor: string;
  /** Whose index answers, such as `google`. Two vendors of one index are one list. */
  readonly index: string;
  /** `web`, `scholarly`, or the name of one collection such as a wiki. */
  readonly scope: string;
  readonly country?: string;
  readonly language?: string;
  /** Which URL a result gives: `page`, `landing page`, `DOI`, `original of a capture`. */
  readonly yields?: string;
  /** The other settings that shape its answers. A change between rounds is flagged. */
  readonly settings?: Readonly<Record<string, string | number | boolean>>;
}

export interface Cost {
  readonly amount: number;
  readonly currency: string;
}

/** What requests cost, at a price for 1,000. */
export const costAt = ({ amount, currency }: Cost, requests: number): Cost => ({
  amount: (amount * requests) / 1000,
  currency,
});

/** How one source's search ended in one round. */
export interface SearchResult {
  /** Whether it was searched to its end by a source shown to be working. Only then is an absence evidence. */
  readonly finished: boolean;
  /** Why not, in a sentence for people. */
  readonly problem?: string;
  /** Whether the source's server answered at all. Absent where it has none, or was not asked. */
  readonly answered?: boolean;
  readonly requests: number;
  readonly cost?: Cost;
  /** The share of URLs that differed when a sample of chunks was asked twice. */
  readonly noiseFloor?: number;
}

/** One source in one round. */
export interface Search extends SearchResult {
  readonly source: string;
  readonly profile: SourceProfile;
}

/** One query sent to one source. */
export interface ChunkFact {
  readonly id: number;
  readonly source: string;
  /** `search` for a part of the topic; otherwise what it was for, such as `control` or `probe`. */
  readonly purpose: string;
  readonly query: string;
  readonly at: number;
  readonly claimedTotal?: number;
  /** Whether it was read to its end. */
  readonly finished: boolean;
  readonly requests: number;
  readonly results: number;
  readonly note?: string;
}

/** One result received. */
export interface RetrievalFact {
  readonly source: string;
  readonly chunk: number;
  readonly rank: number;
  readonly url: string;
}
