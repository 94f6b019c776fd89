import { BEHAVIOURS, type Behaviour } from '../../../model/measurement.js';
import { hostOf } from '../../../model/url.js';
import { sumOf } from '../../../system/sum.js';
import type { PlannerContext } from '../context.js';
import type { Chunk } from '../read/chunk.js';
import { endsInPadding } from '../read/padding.js';
import { isRoot } from '../region.js';
import { countByHost } from './absences.js';

/** Results come twice in a list by chance, as when an index grows while it is read, up to this number and share. */
const CHANCE_REPEATS = { results: 2, share: 0.005 } as const;
/** An engine limits hosts if so many stop at the same count, and this share of the omitted pages is theirs. */
const HOST_LIMIT = { fewestAtLimit: 3, shareOfOmitted: 0.7, fewestOmitted: 5 } as const;
/** A list has ended early if it lacks more than this many pages for each that it shows. */
const EARLY_END = 0.25;

/** The lists that the first pass read to their end. */
const firstListsOf = ({ journal }: PlannerContext): Chunk[] =>
  journal.searches.filter(({ region, isWhole }) => isWhole && region.pass === undefined);

/** The matching pages that other queries returned, though no list of the first pass has them. */
function omittedFrom(lists: readonly Chunk[], { journal, documents }: PlannerContext): string[] {
  const listed = new Set(lists.flatMap(({ urls }) => urls));
  return [...journal.returned].filter((url) => !listed.has(url) && documents.outcome(url) === 'match');
}

export const countOmitted = (context: PlannerContext): number => omittedFrom(firstListsOf(context), context).length;

/** The results that stand on two pages of a list. For each of them, another has slipped between those pages. */
function repeatsIn(chunk: Chunk): number {
  if (chunk.plan.counted !== undefined) return 0;
  const pages = new Map(chunk.pagesRead.map((page) => [chunk.plan.pages[page]?.digest, new Set(chunk.urlsOn(page))]));
  const distinct = new Set([...pages.values()].flatMap((urls) => [...urls]));
  return sumOf(pages.values(), ({ size }) => size) - distinct.size;
}

function limitsHosts(lists: readonly Chunk[], omitted: readonly string[], { documents }: PlannerContext): boolean {
  const counts = lists.flatMap(({ urls }) => [
    ...countByHost(urls.filter((url) => documents.outcome(url) !== 'no-match')),
  ]);
  const limit = counts.reduce((most, [, count]) => Math.max(most, count), 0);
  const atLimit = counts.filter(([, count]) => count === limit);
  const hosts = new Set(atLimit.map(([host]) => host));
  const theirs = omitted.filter((url) => hosts.has(hostOf(url))).length;
  return (
    atLimit.length >= HOST_LIMIT.fewestAtLimit &&
    theirs >= Math.max(HOST_LIMIT.fewestOmitted, HOST_LIMIT.shareOfOmitted * omitted.length)
  );
}

/** How the engine has been loose in this round. Omissions show only against a first pass that read every region. */
export function behavioursOf(context: PlannerContext, { isAllRead }: { isAllRead: boolean }): Behaviour[] {
  const { journal, limits } = context;
  const lists = firstListsOf(context);
  const omitted = isAllRead ? omittedFrom(lists, context) : [];
  const listed = sumOf(lists, ({ size }) => size);
  const isLimited = omitted.length > 0 && limitsHosts(lists, omitted, context);
  const isUnsplit = lists.every(({ region }) => isRoot(region));
  const mostRepeats = Math.max(CHANCE_REPEATS.results, CHANCE_REPEATS.share * listed);
  const signs: Partial<Record<Behaviour, boolean>> = {
    'omits-results': omitted.length > 0,
    // An archive holds a URL at many dates.
    reorders: limits.dates !== 'all' && sumOf(lists, repeatsIn) > mostRepeats,
    'ends-early': isUnsplit && !isLimited && omitted.length > Math.max(HOST_LIMIT.fewestOmitted, EARLY_END * listed),
    'limits-hosts': isLimited,
    pads: lists.some((chunk) => chunk.plan.padded || endsInPadding(chunk, chunk.pagesRead.at(-1) ?? 0, context)),
    'empty-answers': journal.chunks.some(({ plan }) => plan.wasEmpty),
  };
  return (Object.keys(BEHAVIOURS) as Behaviour[]).filter((behaviour) => signs[behaviour]);
}

/** Whether the engine gave an exact count for every list, and every list was as long as that. */
export function matchesItsCounts(context: PlannerContext): boolean {
  return firstListsOf(context).every(({ plan: { counted, pages } }) => {
    return counted !== undefined && sumOf(Object.values(pages), ({ count }) => count) >= counted;
  });
}
