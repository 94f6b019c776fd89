import { sumOf } from '../../system/sum.js';
import { linkedUrlsOf } from '../classify/identity.js';
import type { LinkedUrls } from '../classify/linked-urls.js';
import type { Study } from '../study.js';
import { growthTally } from '../tables/growth.js';
import { inRound, listed, whole } from '../wording.js';
import { exactly, type Claim } from './claim.js';

const MOST_ROUNDS_NAMED = 3;

/** By how much later rounds changed the number of pages among the URLs with these ids, which match in round `t`. */
function revisionIn(linked: LinkedUrls, pagesNow: readonly number[][], ids: ReadonlySet<number>, t: number): number {
  if (ids.size < 2) return 0;
  const matches = linked.urls.filter(({ id }) => ids.has(id));
  const matching = (pages: readonly number[][]): number =>
    pages.filter((page) => page.some((id) => ids.has(id))).length;
  const now = matching(pagesNow);
  const wasPlainlyOne = new Set(matches.map((url) => linked.destinationOf(url, t))).size === 1;
  return now === 1 && wasPlainlyOne ? 0 : now - matching(linked.pagesAfter(t + 1));
}

/** For each round in view, its count of matching pages now, less that count when it was the last round. */
function revisionsOf(study: Study): number[] {
  const revisions = study.rounds.map(() => 0);
  const start = study.facts.rounds.findIndex(({ id }) => id === study.rounds[0]?.id);
  const end = start + study.rounds.length;
  // URLs that were read at one place were one page even then. But a judgement can make a match of one that was not read.
  const hasCorrections = study.judgements.all.some(({ correction }) => correction);
  const revisable = study.identity.groups.flatMap(({ ids, hasOneDestination }) =>
    hasOneDestination && !hasCorrections ? [] : [ids],
  );
  for (const linked of linkedUrlsOf(revisable, study.contents, end)) {
    const pagesNow = linked.pagesAfter(end);
    const inView = pagesNow.flatMap(([id = NaN]) => study.page(id)?.urls ?? []);
    for (let t = 0; t < revisions.length - 1; t += 1) {
      const ids = new Set(inView.filter(({ history }) => history[t]?.outcome === 'match').map(({ id }) => id));
      revisions[t] = (revisions[t] ?? 0) + revisionIn(linked, pagesNow, ids, start + t);
    }
  }
  return revisions;
}

/** Which URLs are one page is judged as of the last round, so a count that was published earlier may have changed. */
export const revisedCounts: Claim = {
  needs: [growthTally],
  isOfOneRound: true,
  find(scan) {
    const { study } = scan;
    if (study.view.by === 'url' || study.rounds.length < 2) return [];
    const revised = revisionsOf(study).flatMap((by, t) => (by === 0 ? [] : { by, round: study.label(t) }));
    if (revised.length === 0) return [];

    const named = revised.slice(-MOST_ROUNDS_NAMED).map(({ by, round }) => {
      const now = sumOf(scan.resultOf(growthTally), (row) => (row.round === round ? row.matches : 0));
      return `from ${whole(now - by)} to ${whole(now)} ${inRound(round)}`;
    });
    const more = revised.length > named.length ? `, and in ${revised.length - named.length} more` : '';
    const text =
      'Later rounds showed which URLs are one page. That revised earlier counts of matching pages: ' +
      `${listed(named)}${more}.`;
    return [{ claim: 'revised-counts', ...exactly(sumOf(revised, ({ by }) => by)), text }];
  },
};
