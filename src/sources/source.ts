/**
 * A source yields URLs for a topic. `catalog.ts` knows every type of source, and makes a `Source` from an entry of a
 * topic file. `lists/` and `crawl/` are sources in themselves. An engine has three parts: an adapter in `engines/`
 * fetches one result page, `client/` keeps the pace, the budget and the keys, and `planner/` or `sampled/` decides what
 * to ask.
 * A source writes what it finds to a `SearchLog`, and never touches the archive itself.
 */
import type { Clock } from '../system/clock.js';
import type { Environment } from '../system/secrets.js';
import type { AbsentPage } from '../model/measurement.js';
import type { Outcome } from '../model/outcome.js';
import type { TimeSpan } from '../model/facts.js';
import type { AnswerOutcome } from '../model/answer.js';
import type { SearchLog } from '../model/search-log.js';
import type { Cost, SearchResult, SourceProfile } from '../model/search.js';
import type { Query } from '../query/query.js';
import type { WebArchiveSettings } from './web-archives/settings.js';

/** The topic's own documents, from which a source chooses split terms or follows links. */
export interface Documents {
  /** Settles once each of these URLs, already logged as retrieved, has had its first attempt in this round. */
  visited(urls: readonly string[]): Promise<void>;
  /**
   * Moves these URLs, already logged as retrieved, ahead of their hosts' others. Each promise settles once its URL has
   * had its first attempt in this round, or the round has stopped. None rejects.
   */
  visits(urls: readonly string[]): Promise<void>[];
  /** The text last read from a URL, in this round or an earlier one. */
  text(url: string): string | undefined;
  title(url: string): string | undefined;
  /** A URL's outcome in this round. It is `unknown` until the URL has been visited. */
  outcome(url: string): Outcome;
  /** Where a URL led in this round and the links that it held, if it was tried. With a `failure`, there may be more. */
  links(
    url: string,
  ): { readonly finalUrl: string; readonly links: readonly string[]; readonly failure?: string } | undefined;
  /**
   * The URLs that match in this round and that this source has not returned, once all that are queued have been
   * visited.
   */
  absent(): Promise<AbsentPage[]>;
  /** How many URLs match in this round, of those that this source returned when their status was last known. */
  countFormerResults(): number;
  /** Settles once each other source has ended its search, or is waiting here too. */
  otherSearches(): Promise<void>;
  /**
   * A file that is no part of the topic, such as a sitemap, fetched with the same politeness as any page, and once in
   * a round. It is `absent` where the server has no such file for us, and nothing where that could not be found out.
   */
  download(url: string): Promise<Uint8Array | 'absent' | undefined>;
}

export interface SearchContext {
  readonly query: Query | undefined;
  /** The same query as it was typed. */
  readonly typedQuery?: string;
  readonly log: SearchLog;
  readonly documents: Documents;
  /** The environment, with the workspace's `.env`. */
  readonly env: Environment;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  /** Tells the user of a problem that does not leave the search unfinished. */
  readonly warn?: (message: string) => void;
}

export type PreviewContext = Pick<SearchContext, 'query' | 'typedQuery' | 'env' | 'clock' | 'signal'> & {
  /** Only see whether the source answers, with as few requests as can be. */
  readonly brief?: boolean;
  /** The texts of those documents that can be had quickly. With them, a size beyond the cap can be estimated. */
  readonly read?: (urls: readonly string[]) => Promise<ReadonlyMap<string, string>>;
};

/** What a source would give, found with a few requests. Nothing is stored. */
export interface Preview {
  /** Why the source cannot be searched, in a sentence for people. */
  readonly problem?: string;
  /** Its first results. */
  readonly results: readonly { readonly url: string; readonly title?: string }[];
  /** How many results there are in all, and how that is known. */
  readonly size?: { readonly results: number; readonly basis: 'counted' | 'estimated' | 'at least' };
  /** What a round of that size is likely to take, and whether the budget allows it. */
  readonly round?: { readonly requests: number; readonly cost?: Cost; readonly budget?: number };
  /**
   * Where the budget is too small: the results that it buys, and the most by which the rate of forgetting may then be
   * out, with 95% confidence, if the engine forgets a tenth of them.
   */
  readonly withinBudget?: { readonly results: number; readonly forgettingMargin?: number };
  /** Whether its results are judged from their abstracts: always, or where their pages cannot be read. */
  readonly abstracts?: 'always' | 'fallback';
  /** The requests that the preview itself made. */
  readonly requests: number;
  readonly sample?: SourceProfile['sample'];
  /** One answer of an answer engine. Its citations are the `results`. */
  readonly answer?: { readonly question: string; readonly outcome: AnswerOutcome; readonly text: string };
}

/** One thing that an engine should do. `passed` is undefined where its results could not show that either way. */
export interface EngineCheck {
  readonly name: string;
  readonly passed: boolean | undefined;
}

export interface SelfTest extends Pick<Preview, 'problem' | 'requests'> {
  /** There are none if the query has no results. */
  readonly checks: readonly EngineCheck[];
  readonly cost?: Cost;
}

/** How a source tells which URLs were known in the past. */
export type PastUrls =
  | { readonly kind: 'list'; read(): Promise<{ readonly urls: readonly string[]; readonly problem?: string }> }
  /** The web archives list the seeds' hosts, and `includes` says which of their URLs belong to the source. */
  | {
      readonly kind: 'sites';
      readonly seeds: readonly string[];
      readonly maxPages: number;
      readonly includes: (url: string) => boolean;
    }
  /** It searches the captures of this web archive by their dates. */
  | {
      readonly kind: 'search';
      readonly webArchive: WebArchiveSettings;
      search(context: Omit<SearchContext, 'documents'>, period: TimeSpan): Promise<SearchResult>;
    };
export type LookUpContext = Pick<SearchContext, 'log' | 'env' | 'clock' | 'signal'>;

/** Asks for the pages that have all of some words and phrases, whatever the topic, and gives the first results. */
export type LookUp = (terms: readonly string[]) => Promise<readonly string[]>;

/** Anything that yields URLs: an engine, a list, a crawl. */
export interface Source {
  readonly name: string;
  readonly profile: SourceProfile;
  /** Where its server is, if it has one. It is asked for a sign of life when our own network is in doubt. */
  readonly origin?: string;
  /** Absent where it knows only today's Web. */
  readonly past?: PastUrls;
  /** The list price of 1,000 requests, the most requests in a round, and any restriction on keeping results. */
  readonly terms?: {
    readonly price?: Cost;
    readonly budget?: number;
    readonly storage?: string;
    /** The requests of a round, where they are known before it. */
    readonly planned?: number;
  };
  /**
   * Searches to the end, or as far as it can, going on from what the log already holds. A failing source is a
   * result. It rejects only when the signal aborts or the log cannot be written.
   */
  search(context: SearchContext): Promise<SearchResult>;
  /** Lets `use` look things up, for as long as the budget lasts. The requests are all those of the round so far. */
  lookUp?(
    context: LookUpContext,
    use: (lookUp: LookUp) => Promise<void>,
  ): Promise<Pick<SearchResult, 'requests' | 'cost' | 'problem'>>;
  /** Reads the first results. Like `search`, it does not reject for a failing source. */
  preview?(context: PreviewContext): Promise<Preview>;
  /** Tests an engine's paging and operators. It does not reject for a failing source either. */
  selfTest?(context: PreviewContext): Promise<SelfTest>;
}
