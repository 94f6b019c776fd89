import type { Scan, TallyMaker } from '../scan.js';
import type { Study } from '../study.js';
import type { Sentence } from '../wording.js';

/** A terminal has room only for the `estimator`'s name, where it has one. */
export type Method = readonly [name: string, text: string, estimator?: string];

/** A sentence that an author may quote, with the numbers that it rests on. It is a row of the table `findings`. */
export interface Finding {
  /** The kind of claim, such as `engine-change`. Programs select rows by it, so it is never renamed. */
  readonly claim: string;
  readonly source?: string;
  readonly other?: string;
  /** A round's label. */
  readonly round?: string;
  /** With its 95% interval. For a plain count, `low` and `high` are what doubt leaves open. */
  readonly estimate: number | null;
  readonly low: number | null;
  readonly high: number | null;
  /** The pages that it rests on: a rate's denominator. */
  readonly pages?: number;
  /** The report, the alerts and the explorer all print this, and word nothing themselves. */
  readonly text: Sentence;
  /** For the report's methods: the estimator behind it, and what that assumes. */
  readonly method?: Method;
  /** Further sources that it depends on. A change to their settings, or to those of `source` or `other`, is said. */
  readonly restsOn?: readonly string[];
}

/** One kind of claim. To add one, write a file in this folder and list it in catalog.ts. */
export interface Claim {
  /** The tallies that it reads from the scan. */
  readonly needs: readonly TallyMaker[];
  /** The most important first. There is no finding where the data cannot support one. */
  find(scan: Scan): readonly Finding[] | Promise<readonly Finding[]>;
  /** Set where it speaks of one round alone, so that a change of rules between rounds does not touch it. */
  readonly isOfOneRound?: boolean;
}

/** What the study counts, for use in a sentence. */
export const unitOf = ({ view }: Study): 'page' | 'URL' => (view.by === 'url' ? 'URL' : 'page');

/** The numbers of a count that is known exactly, or that lies between `count` and `most`. */
export const exactly = (count: number, most = count): Pick<Finding, 'estimate' | 'low' | 'high'> => ({
  estimate: count,
  low: count,
  high: most,
});

/** The numbers of a finding that has none, such as "there is no clear change". */
export const NO_NUMBERS = { estimate: null, low: null, high: null } as const;
