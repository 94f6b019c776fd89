/**
 * `searched`: the engine searched the Web and finished its answer. Only such an answer is evidence about any page.
 * `not-searched`: it answered from memory, or gave no answer for this question. `failed`: its search or answer broke
 * off.
 */
export type AnswerOutcome = 'searched' | 'not-searched' | 'failed';

/** What is stored of one answer, beside the pages that it consulted, which are its chunk's retrievals. */
export interface AnswerRecord {
  readonly outcome: AnswerOutcome;
  /** The model that answered, as the vendor names it in the reply. */
  readonly model?: string;
  readonly text: string;
  /** The queries that the model wrote for itself. */
  readonly queries: readonly string[];
  /** The first so many retrievals are the pages that it cited, in the order of their first citation. */
  readonly cited: number;
  readonly tokens?: number;
}

/** One answer to one question. */
export interface AnswerFact extends AnswerRecord {
  readonly source: string;
  readonly chunk: number;
  readonly question: string;
  readonly at: number;
  /** Every page that it consulted, the cited ones first. */
  readonly urls: readonly string[];
}
