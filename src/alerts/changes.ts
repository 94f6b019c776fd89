import { countsTally } from '../analysis/measures/drift/counts.js';
import { sourceSetsTally } from '../analysis/measures/drift/source-sets.js';
import { wordDistance } from '../analysis/measures/dynamics/distances.js';
import type { Page } from '../analysis/classify/pages.js';
import type { Study, Tally } from '../analysis/study.js';
import { driftRows } from '../analysis/tables/drift.js';
import type { Observation } from '../model/facts.js';
import { isLapse, isRead } from '../model/outcome.js';
import { capabilitiesOf } from '../model/search.js';
import { printable } from '../system/printable.js';
import { siteOf } from '../model/url.js';
import type { AlertSettings } from '../workspace/alerts.js';
import { clipped, type ListedPage } from './alert.js';

export const CHANGE_KINDS = ['new', 'changed', 'disappeared', 'returned'] as const;
export type ChangeKind = (typeof CHANGE_KINDS)[number];

const MOST_LISTED = 50;
const MOST_FLOODS = 5;
const LONGEST_TITLE = 100;

interface PageChanges {
  readonly matches: number;
  /** Pages that have matched before, and gave no evidence either way. They are never listed as gone. */
  readonly unknown: number;
  readonly pages: Readonly<Record<ChangeKind, { readonly count: number; readonly listed: readonly ListedPage[] }>>;
  /** Sites that gained many pages, and more than they had `before`. */
  readonly floods: readonly { readonly site: string; readonly count: number; readonly before: number }[];
}

/** What a study's last round changed. */
export interface RoundChanges extends PageChanges {
  readonly drifts: readonly { readonly source: string; readonly drift: number; readonly panel: number }[];
}

function pagesTally({ facts, rounds, sources }: Study, { minChange, flood }: AlertSettings): Tally<PageChanges> {
  const last = rounds.length - 1;
  const watchLists = new Set(sources.flatMap(({ name, profile }) => (profile.vendor === 'list' ? name : [])));
  const none = (): { count: number; listed: ListedPage[] } => ({ count: 0, listed: [] });
  const pages = { new: none(), changed: none(), disappeared: none(), returned: none() };
  const sites = new Map<string, { count: number; before: number }>();
  let matches = 0;
  let unknown = 0;

  function list(kind: ChangeKind, { url }: Page, seen: Observation | undefined, note?: string): void {
    if (++pages[kind].count > MOST_LISTED) return;
    const title = seen?.document === undefined ? undefined : facts.document(seen.document).title;
    pages[kind].listed.push({ url, title: title ? clipped(printable(title), LONGEST_TITLE) : undefined, note });
  }

  function listIfChanged(page: Page, now: Observation, earlier: Page['history']): void {
    const before = earlier.findLast((seen) => isRead(seen?.outcome) && seen?.text !== undefined)?.text;
    if (before === undefined || now.text === undefined || now.text === before) return;
    if (minChange > 0 && wordDistance(facts.text(before), facts.text(now.text)) < minChange) return;
    list('changed', page, now);
  }

  function countForSite({ url, cohort }: Page): void {
    const site = siteOf(url);
    const counts = sites.get(site) ?? { count: 0, before: 0 };
    counts[cohort === last ? 'count' : 'before'] += 1;
    sites.set(site, counts);
  }

  return {
    add(page) {
      const now = page.history[last];
      if (!now) return;
      const earlier = page.history.slice(0, last);
      const before = earlier.findLast((seen) => seen && seen.outcome !== 'unknown');
      if (page.cohort >= 0) countForSite(page);
      if (page.fates[last] === 'unknown') unknown += 1;
      if (now.outcome === 'match') {
        matches += 1;
        if (page.cohort === last) list('new', page, now);
        else if (isLapse(before?.outcome)) list('returned', page, now);
        else listIfChanged(page, now, earlier);
      } else if (isLapse(now.outcome) && before?.outcome === 'match') {
        list('disappeared', page, before, now.outcome === 'no-match' ? 'no longer matches' : now.reason);
      } else if (now.outcome === 'no-match' && now.sources.some((source) => watchLists.has(source))) {
        listIfChanged(page, now, earlier);
      }
    },
    result() {
      const all = last > 0 ? [...sites].map(([site, counts]) => ({ site, ...counts })) : [];
      const floods = all.filter(({ count, before }) => count >= flood && count > before);
      return { matches, unknown, pages, floods: floods.sort((a, b) => b.count - a.count).slice(0, MOST_FLOODS) };
    },
  };
}

export function changesOf(study: Study, settings: AlertSettings): RoundChanges {
  const { changes, ...counts } = study.tally({
    changes: pagesTally(study, settings),
    counts: countsTally(study),
    sourceSets: sourceSetsTally(study),
  });
  const drifts = driftRows(study, counts).flatMap(({ round, source, kind, drift, withinNoise, panel }) => {
    const isLast = round === study.rounds.at(-1)?.label;
    if (!isLast || !capabilitiesOf({ kind }).showsCoverage || !drift || withinNoise) return [];
    return Math.abs(drift) >= settings.minDrift ? { source, drift, panel } : [];
  });
  return { ...changes, drifts };
}
