import { InputError } from '../../system/errors.js';
import type { History, Round, UrlHistory } from '../../model/facts.js';
import { EXCLUDE, STOP, type Judgement, type Judgements } from '../../model/judgements.js';
import { addTo } from '../../system/maps.js';
import { suggest } from '../../system/nearest.js';
import { isRead } from '../../model/outcome.js';
import { codesThatCount } from './codings.js';

/** One page after the researcher's judgements. */
export interface CorrectedPage {
  /** Its URLs that are not excluded, with their verdicts corrected. */
  readonly urls: readonly UrlHistory[];
  readonly codes: readonly string[];
  /** The judgements that bear on it. */
  readonly applied: readonly Judgement[];
  /** How many outcomes now differ from those recorded. */
  readonly corrected: number;
}

/** What the judgements did to a study. */
export interface JudgementCounts {
  /** The rows that hold a code or a verdict, and those of them that bear on some page. */
  readonly rows: number;
  readonly applied: number;
  readonly excludedPages: number;
  readonly correctedVerdicts: number;
  readonly codedPages: number;
  readonly stoppedPages: number;
  /** The pages that each judgement bears on. */
  readonly pagesOf: ReadonlyMap<Judgement, number>;
}

/** Any code but the two that have a meaning for us. */
const isOwn = (code: string): boolean => code !== EXCLUDE && code !== STOP;

/** A URL has a verdict to correct from the first round that it was part of. */
const isKnownBy = (history: History, round: number): boolean => history.some((seen, t) => seen && t <= round);

function corrected(history: History, rules: readonly Judgement[], rounds: readonly Round[]): History {
  return history.map((seen, t) => {
    const outcome = rules.findLast(({ correction }) => correction?.round === rounds[t]?.label)?.correction?.outcome;
    if (!outcome || outcome === seen?.outcome || !isKnownBy(history, t)) return seen;
    return { sources: [], ...seen, outcome, reason: isRead(outcome) ? undefined : 'judgement' };
  });
}

/**
 * A judgement of a URL holds for its whole page. A judgement of a site holds only for the page's URLs on that site,
 * and gives way where the two disagree.
 */
export function applyJudgements(
  page: readonly UrlHistory[],
  judgements: Judgements,
  rounds: readonly Round[],
): CorrectedPage {
  if (judgements.all.length === 0) return { urls: page, codes: [], applied: [], corrected: 0 };
  const ofPage = page.flatMap(({ url }) => judgements.ofUrl(url));
  const applied = new Set<Judgement>();
  const codes = new Set<string>();
  const urls: UrlHistory[] = [];
  let changes = 0;
  for (const each of page) {
    const bears = ({ codes: given, correction, movedTo }: Judgement): boolean =>
      given.length > 0 ||
      movedTo !== undefined ||
      rounds.some(({ label }, t) => label === correction?.round && isKnownBy(each.history, t));
    const rules = [...judgements.ofSite(each.url), ...ofPage].filter(bears);
    for (const rule of rules) applied.add(rule);
    const given = codesThatCount(rules);
    if (given.includes(EXCLUDE)) continue;
    for (const code of given.filter(isOwn)) codes.add(code);
    const history = rules.length > 0 ? corrected(each.history, rules, rounds) : each.history;
    changes += history.filter((seen, t) => seen !== each.history[t]).length;
    urls.push({ ...each, history });
  }
  return { urls, codes: [...codes].sort(), applied: [...applied], corrected: changes };
}

export function countJudgements(judgements: Judgements, pages: Iterable<CorrectedPage>): JudgementCounts {
  const pagesOf = new Map<Judgement, number>();
  const counts = { excludedPages: 0, correctedVerdicts: 0, codedPages: 0, stoppedPages: 0 };
  for (const page of judgements.all.length > 0 ? pages : []) {
    for (const judgement of page.applied) addTo(pagesOf, judgement);
    counts.excludedPages += Number(page.urls.length === 0);
    counts.correctedVerdicts += page.corrected;
    counts.codedPages += Number(page.codes.length > 0);
    counts.stoppedPages += Number(page.applied.some(({ codes }) => codes.includes(STOP)));
  }
  return { rows: judgements.all.length, applied: pagesOf.size, ...counts, pagesOf };
}

/** The codes of the researcher's own, in order. */
export const codesIn = ({ all }: Judgements): string[] =>
  [...new Set(all.flatMap(({ codes }) => codes.filter(isOwn)))].sort();

/** Throws if a judgement names no real round, or a wanted code is in no judgement. Either mistake would pass unseen. */
export function requireKnown(judgements: Judgements, rounds: readonly Round[], wanted: readonly string[] = []): void {
  const labels = rounds.map(({ label }) => label);
  for (const { sheet, row, correction } of judgements.all) {
    if (!correction || labels.includes(correction.round)) continue;
    const advice = labels.length > 0 ? suggest(correction.round, labels) : undefined;
    throw new InputError(`${sheet}, row ${row}: there is no round "${correction.round}".`, advice);
  }
  const codes = codesIn(judgements);
  const missing = wanted.find((code) => !codes.includes(code));
  if (missing === undefined) return;
  const advice = codes.length > 0 ? suggest(missing, codes) : 'Draw pages to code with "topictrail sample".';
  throw new InputError(`No judgement in use gives the code "${missing}".`, advice);
}
