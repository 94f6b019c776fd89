import { isLapse } from '../../../model/outcome.js';
import type { Page } from '../../classify/pages.js';
import type { Study, Tally } from '../../study.js';
import { share } from '../../tables/table.js';

export type BirthRow = {
  round: string;
  matches: number;
  firstSeen: number | null;
  firstSeenByNewSource: number | null;
  birthRate: number | null;
  survivors: number;
  survival: number | null;
  survivalUnknown: number;
};

/** Returns the test of whether a page was first seen only by sources that had never been asked before. */
export function newSourceTest({ sources }: Study): (page: Page) => boolean {
  const joined = new Map(sources.map(({ name, searches }) => [name, searches.findIndex(Boolean)]));
  return ({ cohort, history }) => {
    const finders = history[cohort]?.sources ?? [];
    return finders.length > 0 && finders.every((source) => joined.get(source) === cohort);
  };
}

/**
 * Birth rate: the share of a round's matching pages that never matched before. Survival: of the first round's matches
 * with a known outcome now, the share that match (Ntoulas, Cho and Olston 2004, sections 3.1 and 3.2).
 */
export function birthsTally(study: Study): Tally<BirthRow[]> {
  const isNewSources = newSourceTest(study);
  const counts = study.rounds.map(({ label }) => ({
    label,
    matches: 0,
    firstSeen: 0,
    byNewSource: 0,
    survivors: 0,
    lapsed: 0,
    unknown: 0,
  }));
  return {
    add(page) {
      const born = counts[page.cohort];
      if (!born) return;
      born.firstSeen += 1;
      if (page.cohort > 0 && isNewSources(page)) born.byNewSource += 1;
      counts.forEach((count, t) => {
        const outcome = page.history[t]?.outcome;
        if (outcome === 'match') count.matches += 1;
        if (page.cohort > 0) return;
        if (outcome === 'match') count.survivors += 1;
        else if (isLapse(outcome)) count.lapsed += 1;
        else count.unknown += 1;
      });
    },
    result: () =>
      counts.map(({ label, matches, firstSeen, byNewSource, survivors, lapsed, unknown }, t) => ({
        round: label,
        matches,
        firstSeen: t > 0 ? firstSeen : null,
        firstSeenByNewSource: t > 0 ? byNewSource : null,
        birthRate: t > 0 ? share(firstSeen, matches) : null,
        survivors,
        survival: share(survivors, survivors + lapsed),
        survivalUnknown: unknown,
      })),
  };
}
