import type { Outcome } from '../model/outcome.js';
import type { Cost, Search } from '../model/search.js';

/** What a round tells its caller as it goes. Later releases may add kinds. */
export type Progress =
  | { readonly kind: 'started'; readonly label: string; readonly resumed: boolean }
  /** A paid source is about to be asked: what it plans to spend, what it last took, and what its budget allows. */
  | {
      readonly kind: 'estimate';
      readonly source: string;
      readonly planned?: Spending;
      readonly likely?: Spending;
      readonly most?: Spending;
    }
  | { readonly kind: 'searched'; readonly search: Search }
  | { readonly kind: 'warning'; readonly message: string }
  /** Failures await their second attempt, the last of them until this time. */
  | { readonly kind: 'second-attempt'; readonly count: number; readonly until: number }
  | ({ readonly kind: 'counts' } & Counts);

export interface Spending {
  readonly requests: number;
  readonly cost: Cost;
}

/** How far this call has come with the first attempts, or with the second. */
export interface Counts {
  readonly attempt: 1 | 2;
  readonly visited: number;
  /** It grows while sources are still being searched. */
  readonly total: number;
  readonly matches: number;
  readonly searching: number;
  readonly searchRequests: number;
}

export interface RoundSummary {
  readonly label: string;
  readonly date: Date;
  /** How many URLs have each outcome. */
  readonly outcomes: Readonly<Record<Outcome, number>>;
  /** How many URLs are `unknown` for each reason, the commonest first. */
  readonly unknownReasons: Readonly<Record<string, number>>;
  readonly searches: readonly Search[];
  /** Whether every source was searched to its end. */
  readonly finished: boolean;
}
