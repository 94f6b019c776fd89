import { isLapse } from '../../../model/outcome.js';
import type { Study, Tally } from '../../study.js';
import { share } from '../../tables/table.js';
import { linksAt } from './page-texts.js';

export type LinkRow = {
  links: number;
  newLinks: number | null;
  newLinksOnOldPages: number | null;
  newLinksOnNewPages: number | null;
  firstRoundLinks: number;
  laterLinksOnFirstPages: number;
  linkSurvival: number | null;
};

/**
 * Link turnover: the share of a round's links, each a matching page and a target, that no earlier round had, split by
 * whether the page is new too; and what is left of the first round's (Ntoulas, Cho and Olston 2004, section 3.4).
 */
export function linkTurnoverTally(study: Study): Tally<LinkRow[]> {
  const counts = study.rounds.map(() => ({ read: 0, links: 0, onOld: 0, onNew: 0, kept: 0, known: 0, onFirst: 0 }));
  return {
    add(page) {
      if (page.cohort < 0) return;
      const linksIn = linksAt(study, page);
      const firstSeen = new Map<string, number>();
      let last: ReadonlySet<string> | undefined;
      let original = 0;
      let kept = 0;
      counts.forEach((count, t) => {
        const outcome = page.history[t]?.outcome;
        const links = outcome === 'match' ? linksIn(t) : undefined;
        if (t === 0) original = links?.size ?? 0;
        if (links || isLapse(outcome)) count.known += original;
        if (!links) return;
        if (links !== last) {
          const before = firstSeen.size;
          kept = 0;
          for (const link of links) {
            if (!firstSeen.has(link)) firstSeen.set(link, t);
            if (firstSeen.get(link) === 0) kept += 1;
          }
          count[page.cohort === t ? 'onNew' : 'onOld'] += firstSeen.size - before;
          last = links;
        }
        count.read += 1;
        count.links += links.size;
        count.kept += kept;
        if (page.cohort === 0) count.onFirst += links.size - kept;
      });
    },
    result() {
      const firstRead = counts.findIndex(({ read }) => read > 0);
      return counts.map(({ links, onOld, onNew, kept, known, onFirst }, t) => {
        const shareOf = (part: number): number | null => (t > firstRead ? share(part, links) : null);
        return {
          links,
          newLinks: shareOf(onOld + onNew),
          newLinksOnOldPages: shareOf(onOld),
          newLinksOnNewPages: shareOf(onNew),
          firstRoundLinks: kept,
          laterLinksOnFirstPages: onFirst,
          linkSurvival: share(kept, known),
        };
      });
    },
  };
}
