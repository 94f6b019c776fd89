import type { AnswerFact } from './answer.js';
import type { DocumentType } from './document.js';
import type { Outcome } from './outcome.js';
import type { ChunkFact, RetrievalFact, Search } from './search.js';

/** Collected by us, imported from a table or from another tool's WARC files, or made from a web archive's captures. */
export type Origin = 'collected' | 'table' | 'warc' | 'past';

/** From its first millisecond to its last. */
export interface TimeSpan {
  readonly from: number;
  readonly to: number;
}

/** The period of a past round, and how much of it the web archives had. */
export interface PastPeriod extends TimeSpan {
  /** The URLs that were looked for, survivors aside, and those of them that had a capture. */
  readonly urls: number;
  readonly captured: number;
  readonly survivors: number;
  /** Present where only `size` URLs were drawn, of so many. */
  readonly sample?: { readonly size: number; readonly of: number; readonly seed: number };
}

export interface Round {
  readonly id: number;
  readonly label: string;
  /** When it began. For a past round, the middle of its period. */
  readonly date: number;
  /** It is for display. Code asks `isLive` and `hasEvidence` instead. */
  readonly origin: Origin;
  /** Absent while the round is open. */
  readonly closedAt?: number;
  /** When `retry` last ran to its end. */
  readonly retriedAt?: number;
  /** The topic as it then stood. */
  readonly topic: {
    readonly query?: string;
    readonly match?: string;
    /** What the sources were asked, where the round has since been judged by another query. */
    readonly collectedWith?: { readonly query?: string };
    readonly [key: string]: unknown;
  };
  /** The version of topictrail that began it. */
  readonly version: string;
  /** The sources that were asked. */
  readonly searches: readonly Search[];
  readonly past?: PastPeriod;
}

const CAPABILITIES: Readonly<Record<Origin, { readonly isLive: boolean; readonly hasEvidence: boolean }>> = {
  collected: { isLive: true, hasEvidence: true },
  table: { isLive: false, hasEvidence: false },
  warc: { isLive: false, hasEvidence: true },
  past: { isLive: false, hasEvidence: true },
};

/** Whether we ourselves asked the sources and visited the live Web, starting at the round's date. */
export const isLive = ({ origin }: Pick<Round, 'origin'>): boolean => CAPABILITIES[origin].isLive;

/** Whether the replies behind its outcomes are in our WARC files. Without them, even its date is only as typed. */
export const hasEvidence = ({ origin }: Pick<Round, 'origin'>): boolean => CAPABILITIES[origin].hasEvidence;

/** Whether it was made from a web archive, so that a missing URL may only be a missing capture. */
export const isPast = ({ origin }: Pick<Round, 'origin'>): boolean => origin === 'past';

/** The query that the round's sources were asked. */
export const collectedQuery = ({ topic }: Pick<Round, 'topic'>): string | undefined =>
  (topic.collectedWith ?? topic).query;

/** Whether the round is being collected, or was interrupted. */
export const isOpen = ({ closedAt }: Pick<Round, 'closedAt'>): boolean => closedAt === undefined;

/** One URL in one round. */
export interface Observation {
  readonly outcome: Outcome;
  readonly reason?: string;
  readonly type?: DocumentType;
  /** The sources that returned it. */
  readonly sources: readonly string[];
  /** The sources that a probe showed not to have it. */
  readonly settled?: readonly string[];
  /** The ids of the URLs that it led to and named as canonical, where those are other URLs. */
  readonly final?: number;
  readonly canonical?: number;
  /** The ids of what was read. Two observations have the same text exactly when they have the same `text`. */
  readonly document?: number;
  readonly text?: number;
  /** The URL is in this past round only because it was found later. Such a row cannot measure loss or growth. */
  readonly survivor?: true;
}

export const SURVIVOR_NOTE = 'Only a later round found this URL, so this outcome counts in no loss or growth.';

/** An observation for each round, in order; none where the URL was no part of the round. */
export type History = readonly (Observation | undefined)[];

export interface UrlHistory {
  readonly id: number;
  readonly url: string;
  readonly history: History;
}

export interface HistoryBatch {
  readonly histories: Iterable<UrlHistory>;
  /** Only the last batch has it. */
  readonly digest?: string;
}

/** The ids of a URL, of another that it led to, and of another that it named as canonical. */
export interface Alias {
  readonly id: number;
  readonly final: number | null;
  readonly canonical: number | null;
}

/** What was read from a body, apart from its text. */
export interface DocumentFact {
  readonly type: DocumentType;
  readonly reader: string;
  readonly charset?: string;
  readonly title?: string;
  readonly shortfall?: string;
  /** The id of its text. */
  readonly text: number;
}

/** Where a record lies in the WARC files. */
export interface RecordPlace {
  readonly id: number;
  readonly file: string;
  readonly offset: number;
}

/** One attempt at one URL. */
export interface Attempt {
  readonly round: number;
  readonly at: number;
  readonly outcome: Outcome;
  readonly reason?: string;
  readonly detail?: string;
  /** Whether it gave the round's outcome. */
  readonly decisive: boolean;
  /** Made while our own network was in doubt, and so made again. */
  readonly void: boolean;
  readonly finalUrl: string;
  readonly hops: readonly { readonly url: string; readonly status: number }[];
  readonly status?: number;
  readonly declaredType?: string;
  readonly lastModified?: string;
  readonly payloadDigest?: string;
  /** The bytes in the body as sent, when it last was. */
  readonly size?: number;
  readonly document?: number;
  readonly record?: RecordPlace;
  /** Where a web archive shows the reply, if it came from one. */
  readonly capture?: string;
}

/** What the web archives were found to hold of a lost URL. */
export interface Copy {
  /** When the lapse was seen. Only earlier captures were looked at. */
  readonly lostAt: number;
  readonly checkedAt: number;
  /** The time and address of its last capture that matches, if there is one. */
  readonly at?: number;
  readonly address?: string;
}

/** An address at which a round looked for a lost page. With no `target`, it records that an engine was asked. */
export interface Guess {
  /** The ids of the round, of the lost URL and of the address. */
  readonly round: number;
  readonly url: number;
  readonly target?: number;
  readonly how: 'rule' | 'search' | 'judgement';
  /** Whether the address was like the lost page, and so became a part of the round. */
  readonly isKept: boolean;
}

/** One time when the evidence was read again, and something changed. */
export interface Rejudging {
  /** From 1. */
  readonly number: number;
  readonly at: number;
  readonly version: string;
}

/** One observation that a rejudging changed. */
export interface Revision {
  readonly rejudging: number;
  readonly round: number;
  readonly url: string;
  readonly wasOutcome: Outcome;
  readonly wasReason?: string;
  readonly outcome: Outcome;
  readonly reason?: string;
  readonly textChanged: boolean;
}

/** All that was recorded in a study's closed rounds, as it stood at one moment. */
export interface Facts {
  /** By date, then by when they were stored. */
  readonly rounds: readonly Round[];
  /** Those whose changes are in force, oldest first. */
  readonly rejudgings: readonly Rejudging[];
  revisions(): Iterable<Revision>;
  /** Every observed URL, in order of id. */
  histories(): Iterable<UrlHistory>;
  history(id: number): UrlHistory;
  idOf(url: string): number | undefined;
  url(id: number): string;
  /** The aliases that the first rounds saw. */
  aliases(roundCount: number): Iterable<Alias>;
  /** The URLs with a parameter in them. */
  parameterised(): Iterable<{ readonly id: number; readonly url: string }>;
  /** The digest of all that was observed in the first rounds. */
  digest(roundCount: number): string;
  /** Every observed URL, in order of id, and then that digest. It is quicker than asking for each. */
  historiesWithDigest(roundCount: number): AsyncIterable<HistoryBatch>;
  chunks(round: number): Iterable<ChunkFact>;
  answers(round: number): AnswerFact[];
  /** A round's results, or one chunk's, in order of rank. */
  retrievals(round: number, chunk?: number): Iterable<RetrievalFact>;
  /** A URL's attempts, oldest first. */
  attempts(id: number): Attempt[];
  /** Whether a copy of any URL was looked for. */
  hasCopies(): boolean;
  /** The last search for a copy of a URL, if there was one. */
  copy(id: number): Copy | undefined;
  document(id: number): DocumentFact;
  /** The ids of the documents whose download or reading stopped short. */
  fragments(): Iterable<number>;
  /** The ids of the documents that are a source's abstract of a work. They are among the fragments. */
  abstracts(): Iterable<number>;
  text(id: number): string;
  /** Oldest first. Those of an open round are among them. */
  guesses(): Guess[];
  hasTexts(): boolean;
  /** The id and digest of every text. */
  textDigests(): Map<number, string>;
  /** The bytes in all texts together. */
  textBytes(): number;
  /** A document's distinct links, resolved against the URL at which it was found. */
  links(document: number, finalUrl: string): string[];
}
