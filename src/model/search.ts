import type { Measurement } from './measurement.js';
import { urlWithoutKeys } from '../system/secrets.js';

/** What a source searches. Topic size is estimated only from sources of one scope. */
export interface SourceProfile {
  /** For showing to people. To decide anything, ask `capabilitiesOf`. */
  readonly kind: 'engine' | 'list' | 'crawl';
  /** Set for a sampled source: the top of an engine's ranking, or what an answer engine consults and cites. */
  readonly sample?: 'top' | 'answers';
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

/** What can be learnt from a source. */
export interface Capabilities {
  /** It answers from an index of its own, so it has a scope and can find pages that nobody named. */
  readonly hasIndex: boolean;
  /** It is asked for all that its index has, so its coverage, its forgetting and the topic's size can be measured. */
  readonly showsCoverage: boolean;
  /** The order of its results is a ranking for the topic's query. */
  readonly ranks: boolean;
  /** It is never read to its end, and a page that it does not give has no status there. */
  readonly isSampled: boolean;
  /** It finds pages by following links, so they have depths, and it must be run again when they are retried. */
  readonly followsLinks: boolean;
}

/** A row of a table that has a source's `kind` will do for a profile, unless the source may be sampled. */
export function capabilitiesOf({ kind, sample }: Pick<SourceProfile, 'kind' | 'sample'>): Capabilities {
  const hasIndex = kind === 'engine';
  const isSampled = sample !== undefined;
  return {
    hasIndex,
    showsCoverage: hasIndex && !isSampled,
    ranks: hasIndex && sample !== 'answers',
    isSampled,
    followsLinks: kind === 'crawl',
  };
}

/** A profile as one list of what shapes the source's results. */
function settingsOf({ settings, index, ...rest }: SourceProfile): Record<string, string> {
  // A scope only describes a source, and a crawl's index is its name. Either may change with no effect on results.
  const searched = capabilitiesOf(rest).followsLinks ? {} : { index };
  const all = Object.entries({ ...settings, ...rest, ...searched, scope: undefined }).filter(
    ([, value]) => value !== undefined,
  );
  // Release 1.0.0 stored any key that was written into a source's url.
  return Object.fromEntries(all.map(([name, value]) => [name, urlWithoutKeys(String(value))]));
}

/** How a source was reconfigured, as in `cap: 100 to 200`. */
export function profileChanges(before: SourceProfile, now: SourceProfile): string[] {
  // An imported round does not say how its sources were set.
  if (before.vendor === 'imported' || now.vendor === 'imported') return [];
  const old = settingsOf(before);
  const current = settingsOf(now);
  return Object.keys({ ...old, ...current })
    .filter((name) => old[name] !== current[name])
    .map((name) => `${name}: ${old[name] ?? 'unset'} to ${current[name] ?? 'unset'}`);
}

export interface Cost {
  readonly amount: number;
  readonly currency: string;
  /** A language model's tokens are charged as well, at a price that depends on the model. */
  readonly plusTokens?: boolean;
}

/** What requests cost, at a price for 1,000. */
export const costAt = (price: Cost, requests: number): Cost => ({ ...price, amount: (price.amount * requests) / 1000 });

export function describeCost({ amount, currency, plusTokens }: Cost): string {
  const sum = amount > 0 && amount < 0.01 ? 'under 0.01' : amount.toFixed(2);
  return `${sum} ${currency}${plusTokens ? ' plus tokens' : ''}`;
}

/** How one source's search ended in one round. */
export interface SearchResult {
  /** Whether it worked: the source did all that it was meant to do. It says nothing of absences. */
  readonly finished: boolean;
  /** Whether it was shown to have found all that the source has. Read it through `absenceIsEvidence`. */
  readonly exhaustive?: boolean;
  /** What was measured of an engine. Without it, the engine's absences were never verified. */
  readonly measured?: Measurement;
  /** Why it did not finish, in a sentence for people. */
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

/**
 * Whether a page that a search did not return is thereby known to be absent from the source. Where `exhaustive` is not
 * given, as in rounds stored by release 1.0.0, a search that finished was one that was read to its end.
 */
export const absenceIsEvidence = ({ finished, exhaustive, profile }: Search): boolean =>
  !capabilitiesOf(profile).isSampled && (exhaustive ?? finished);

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
  /** For a level of a crawl, the number of links from a seed. URLs that only a sitemap led to have none. */
  readonly crawlDepth?: number;
  /** For a probe that a working engine answered to its end, the URLs that it asked for. */
  readonly sought?: readonly string[];
}

/** One result received. */
export interface RetrievalFact {
  readonly source: string;
  readonly chunk: number;
  readonly rank: number;
  readonly url: string;
}

/** A result as the engine showed it. */
export interface ShownResult {
  /** The URL's identity. */
  readonly url: string;
  readonly title?: string;
  readonly snippet?: string;
}
