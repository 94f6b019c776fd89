import type { Estimate } from '../../../model/estimate.js';
import { isRead } from '../../../model/outcome.js';
import type { Page } from '../../classify/pages.js';
import type { Study, Tally } from '../../study.js';
import { overlapChange, repeatOverlap, shareChange, type OverlapChange, type Repeats } from './answer-change.js';
import { answerRoundsOf, byQuestion, type AnswerRound, type SearchedAnswer } from './answer-rounds.js';

/** The 5% of false claims of a changed engine are shared with the test of ordinary engines. */
const KINDS_OF_ENGINE = 2;
/** With many answers the least change is significant. One worth a sentence loses this share of the overlap. */
const LEAST_LOSS = 0.1;

/** In how many answers a page was consulted, and cited. A cited page counts as consulted. */
export interface Mentions {
  readonly consulted: number;
  readonly cited: number;
}

export interface CitedSite {
  readonly site: string;
  /** The answers that cite it. */
  readonly answers: number;
  readonly change: Estimate | undefined;
}

/** What one answer engine cited in one round. */
export interface Citations extends AnswerRound {
  readonly mentions: ReadonlyMap<Page, Mentions>;
  readonly cited: readonly Page[];
  readonly repeatOverlap: number | null;
  /** Against the round before, if both have enough answers. */
  readonly change: OverlapChange | undefined;
  /** Those cited in this round or the one before, the most cited first. */
  readonly sites: readonly CitedSite[];
}

export const hasChanged = (change: OverlapChange | undefined): change is OverlapChange =>
  change !== undefined && change.high < 0 && -change.estimate >= LEAST_LOSS * change.within;

function mentionsIn(answers: readonly SearchedAnswer[]): Map<Page, Mentions> {
  const mentions = new Map<Page, Mentions>();
  for (const { consulted, cited } of answers) {
    for (const page of consulted) {
      const counts = mentions.get(page) ?? { consulted: 0, cited: 0 };
      mentions.set(page, { consulted: counts.consulted + 1, cited: counts.cited + Number(cited.has(page)) });
    }
  }
  return mentions;
}

const pagesCited = ({ cited }: SearchedAnswer): ReadonlySet<Page> => cited;
const sitesCited = ({ cited }: SearchedAnswer): ReadonlySet<string> => new Set([...cited].map(({ site }) => site));

/** Only the questions that both rounds asked can be compared. */
function repeatsOf(
  { answers, before }: AnswerRound,
  what: (answer: SearchedAnswer) => ReadonlySet<unknown>,
): Repeats[] {
  const earlier = byQuestion(before?.answers ?? []);
  return [...byQuestion(answers)].map(([question, now]) => [(earlier.get(question) ?? []).map(what), now.map(what)]);
}

function citedSitesOf(round: AnswerRound, comparisons: number): CitedSite[] {
  const now = round.answers.map(sitesCited);
  const sites = new Set([...now, ...(round.before?.answers ?? []).map(sitesCited)].flatMap((each) => [...each]));
  const repeats = repeatsOf(round, sitesCited);
  return [...sites]
    .map((site) => ({
      site,
      answers: now.filter((cited) => cited.has(site)).length,
      change: shareChange(repeats, site, comparisons * sites.size),
    }))
    .sort((a, b) => b.answers - a.answers || (a.site < b.site ? -1 : 1));
}

export function citationsOf(study: Study): Citations[] {
  const rounds = answerRoundsOf(study);
  const comparisons = rounds.filter(({ before }) => before).length;
  return rounds.map((round) => {
    const mentions = mentionsIn(round.answers);
    return {
      ...round,
      mentions,
      cited: [...mentions].flatMap(([page, { cited }]) => (cited > 0 ? [page] : [])),
      repeatOverlap: repeatOverlap([...byQuestion(round.answers).values()].map((answers) => answers.map(pagesCited))),
      change: overlapChange(repeatsOf(round, pagesCited), KINDS_OF_ENGINE * comparisons),
      sites: round.answers.length > 0 ? citedSitesOf(round, comparisons) : [],
    };
  });
}

/** It counts nothing in the scan, which only keeps its result for the findings and the report to share. */
export const citationsTally = (study: Study): Tally<Citations[]> => ({ add() {}, result: () => citationsOf(study) });

/** What a page that was read when it was cited has become by the last round. */
export type Since = 'same' | 'changed' | 'gone' | 'unknown';

export function sinceRound(study: Study, { history }: Page, t: number): Since | undefined {
  const then = history[t];
  const now = history.at(-1);
  if (t === history.length - 1 || !isRead(then?.outcome)) return undefined;
  if (now?.outcome === 'inaccessible') return 'gone';
  // A page that never matched is not revisited, unless it is cited again.
  if (!isRead(now?.outcome) || then?.text === undefined || now?.text === undefined) return 'unknown';
  return then.text !== now.text && study.contents?.mainChange(then.text, now.text) ? 'changed' : 'same';
}
