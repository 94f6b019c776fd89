// What a topic is about. This file draws the pages to read, in the groups that are compared. vocabulary.ts reads them,
// and terms.ts compares the groups. Everything is counted by site, so that one large site cannot make a trend.
import { scramble } from '../../../content/word-hashes.js';
import { hasEvidence, type Observation } from '../../../model/facts.js';
import { entryOf } from '../../../system/maps.js';
import { STATUS, isCovered } from '../../classify/statuses.js';
import type { Page } from '../../classify/pages.js';
import { hashOfName } from '../../inference/sites.js';
import type { Study, Tally } from '../../study.js';

/** These bound the time that the measures take, whatever the size of the study. */
const MOST_SITES = 300;
const MOST_PAGES = 900;
const MOST_OF_A_SITE = 30;

export type GroupName = 'first' | 'last' | 'offTopic' | 'lost' | 'lasting' | 'forgotten' | 'remembered';

/** A text that stands for a page. */
export interface Drawn {
  readonly lot: number;
  readonly text: number;
  readonly document: number;
}

export interface Group {
  /** How many pages it has, of which `bySite` holds those that were drawn. */
  readonly pages: number;
  readonly bySite: ReadonlyMap<string, readonly Drawn[]>;
}

export type Groups = Readonly<Record<GroupName, Group>>;

/** A number that is as good as random, and the same for the same name in any archive. */
const lotOf = (name: string): number => scramble(hashOfName(name));

const lowest = <T extends { readonly lot: number }>(items: T[], count: number): T[] =>
  items.sort((a, b) => a.lot - b.lot).slice(0, count);

interface SiteDraw {
  readonly site: string;
  readonly lot: number;
  pages: Drawn[];
}

/**
 * Keeps the sites with the lowest lots, and of each the pages with the lowest. So all groups draw the same ones if they
 * can.
 */
class GroupDraw {
  private pages = 0;
  private sites = new Map<string, SiteDraw>();
  private highestLot = Infinity;

  constructor(private readonly isExact: boolean) {}

  add({ site, url }: Page, siteLot: number, { text, document }: Observation): void {
    if (text === undefined || document === undefined) return;
    this.pages += 1;
    if (siteLot > this.highestLot) return;
    const draw = entryOf(this.sites, site, (): SiteDraw => ({ site, lot: siteLot, pages: [] }));
    draw.pages.push({ lot: lotOf(url), text, document });
    if (this.isExact) return;
    if (draw.pages.length > 2 * MOST_OF_A_SITE) draw.pages = lowest(draw.pages, MOST_OF_A_SITE);
    if (this.sites.size > 2 * MOST_SITES) this.keepLowestSites();
  }

  result(): Group {
    if (!this.isExact) this.keepLowestSites();
    const perSite = this.isExact ? Infinity : Math.min(MOST_OF_A_SITE, Math.ceil(MOST_PAGES / this.sites.size));
    const bySite = new Map([...this.sites.values()].map(({ site, pages }) => [site, lowest(pages, perSite)]));
    return { pages: this.pages, bySite };
  }

  private keepLowestSites(): void {
    const kept = lowest([...this.sites.values()], MOST_SITES);
    this.sites = new Map(kept.map((draw) => [draw.site, draw]));
    if (kept.length === MOST_SITES) this.highestLot = kept.at(-1)?.lot ?? Infinity;
  }
}

/** The groups that a page is in, each with the observation whose text stands for it there. */
function membershipsOf({ history, cohort, fates, statuses }: Page, first: number): [GroupName, Observation?][] {
  if (cohort < 0) return [['offTopic', history.findLast((seen) => seen?.outcome === 'no-match')]];
  const last = history.length - 1;
  const matchesNow = history[last]?.outcome === 'match';
  const groups: [GroupName, Observation?][] = [];
  if (first < last && history[first]?.outcome === 'match') groups.push(['first', history[first]]);
  if (matchesNow) groups.push(['last', history[last]]);
  // Both are read as they first were, since a lost page has no later text.
  if (fates[last] === 'disappeared') groups.push(['lost', history[cohort]]);
  else if (matchesNow && cohort < last) groups.push(['lasting', history[cohort]]);
  if (statuses.some((each) => each[last] === STATUS.forgotten)) groups.push(['forgotten', history[last]]);
  else if (statuses.some((each) => isCovered(each[last]) && each.findIndex(isCovered) < last)) {
    groups.push(['remembered', history[last]]);
  }
  return groups;
}

/** The place of the first round that has texts. */
export const firstRoundRead = ({ rounds }: Study): number => Math.max(0, rounds.findIndex(hasEvidence));

export function groupsTally(study: Study): Tally<Groups> {
  const names: GroupName[] = ['first', 'last', 'offTopic', 'lost', 'lasting', 'forgotten', 'remembered'];
  const draws = new Map(names.map((name) => [name, new GroupDraw(study.view.exact ?? false)]));
  const first = firstRoundRead(study);
  const hasTexts = study.rounds.some(hasEvidence);
  return {
    add(page) {
      if (!hasTexts) return;
      const siteLot = lotOf(page.site);
      for (const [name, seen] of membershipsOf(page, first)) if (seen) draws.get(name)?.add(page, siteLot, seen);
    },
    result: () => Object.fromEntries([...draws].map(([name, draw]) => [name, draw.result()])) as Groups,
  };
}
