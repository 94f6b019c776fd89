import { withCaveats } from '../analysis/findings/caveats.js';
import { engineChange } from '../analysis/findings/engine-change.js';
import { countsTally } from '../analysis/measures/drift/counts.js';
import { sourceSetsTally } from '../analysis/measures/drift/source-sets.js';
import { wordDistance } from '../analysis/measures/dynamics/distances.js';
import type { Page } from '../analysis/classify/pages.js';
import { Scan } from '../analysis/scan.js';
import type { Study, Tally } from '../analysis/study.js';
import { driftRows, type DriftRow } from '../analysis/tables/drift.js';
import { period, plain, range, whole } from '../analysis/wording.js';
import type { Observation } from '../model/facts.js';
import { isLapse, isRead } from '../model/outcome.js';
import { counted, printable } from '../system/printable.js';
import type { AlertSettings } from '../workspace/alerts.js';
import { clipped, type ListedPage } from './alert.js';

export const CHANGE_KINDS = ['new', 'changed', 'moved', 'disappeared', 'returned'] as const;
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
  readonly drifts: readonly { readonly source: string; readonly text: string }[];
}

function pagesTally(study: Study, { minChange, flood }: AlertSettings): Tally<PageChanges> {
  const { facts, rounds, sources } = study;
  const last = rounds.length - 1;
  const moves = study.moves().filter(({ t }) => t === last);
  const newAddresses = new Set(moves.map(({ to }) => to));
  const watchLists = new Set(sources.flatMap(({ name, profile }) => (profile.vendor === 'list' ? name : [])));
  const none = (): { count: number; listed: ListedPage[] } => ({ count: 0, listed: [] });
  const pages = { new: none(), changed: none(), moved: none(), disappeared: none(), returned: none() };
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
    const change = study.contents.mainChange(before, now.text);
    if (!change || (minChange > 0 && wordDistance(change.before, change.after) < minChange)) return;
    list('changed', page, now);
  }

  function countForSite({ site, cohort }: Page): void {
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
      const isNewAddress = page.cohort === last && page.urls.some(({ id }) => newAddresses.has(id));
      const move = page.urls.flatMap(({ id }) => study.movesFrom(id)).find(({ t }) => t === last);
      if (page.cohort >= 0 && !isNewAddress) countForSite(page);
      if (page.fates[last] === 'unknown') unknown += 1;
      if (now.outcome === 'match') {
        matches += 1;
        // It is listed once, under its old address.
        if (isNewAddress) return;
        if (page.cohort === last) list('new', page, now);
        else if (isLapse(before?.outcome)) list('returned', page, now);
        else listIfChanged(page, now, earlier);
      } else if (move) {
        const lastMatch = earlier.findLast((seen) => seen?.outcome === 'match');
        list('moved', page, lastMatch, `now at ${move.movedTo}`);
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

function partsOfDrift({ panel, dropped, droppedHigh, caughtUp, lagDays }: DriftRow): string {
  const lag = lagDays
    ? ` The pages that it returned for the first time had been known for ${period(lagDays)} on average.`
    : '';
  return (
    `Of the ${counted(panel, 'page')} that matched in both rounds, ` +
    `it dropped ${range(dropped, droppedHigh, whole)} and caught up ${whole(caughtUp)}.${lag}`
  );
}

/** The last round's findings about engines. Where a change cannot be tested, only a certain net loss is told. */
function driftsOf(scan: Scan, { minDrift }: AlertSettings): RoundChanges['drifts'] {
  const { study } = scan;
  const last = study.rounds.at(-1)?.label;
  const rows = driftRows(study, { counts: scan.resultOf(countsTally), sourceSets: scan.resultOf(sourceSetsTally) });
  return withCaveats(study, engineChange, engineChange.find(scan)).flatMap(
    ({ claim, source, round, estimate, text }) => {
      const row = rows.find((each) => each.round === round && each.source === source);
      if (!row || round !== last) return [];
      const size = claim === 'engine-change' ? Math.abs(estimate ?? 0) : -(row.driftHigh ?? 0);
      return size > 0 && size >= minDrift ? { source: row.source, text: `${plain(text)} ${partsOfDrift(row)}` } : [];
    },
  );
}

export function changesOf(study: Study, settings: AlertSettings): RoundChanges {
  const pagesChanged = (): Tally<PageChanges> => pagesTally(study, settings);
  const scan = new Scan(study, [pagesChanged, countsTally, sourceSetsTally, ...engineChange.needs]);
  return { ...scan.resultOf(pagesChanged), drifts: driftsOf(scan, settings) };
}
