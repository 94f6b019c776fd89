// Pages of one site live and die together, so a thousand pages on ten sites say little more than ten pages do. Every
// interval and test therefore resamples sites. Count with a `SiteCount` in place of a number, and write the statistic
// as a function of such counts: `resample` finds its variance, and intervals.ts turns that into an interval or a test.
import { sum, sumOf } from '../../system/sum.js';

/** Sites are hashed into so many groups, so that time and memory are the same for a million sites as for a few. */
const GROUPS = 256;

/** With fewer sites or pages than these, nothing is claimed. */
export const LEAST_SITES = 5;
export const LEAST_PAGES = 20;

// A page is added to many counts in a row, so the last site's group is kept.
let lastSite: string | undefined;
let lastGroup = 0;

/** FNV-1a. */
export function hashOfName(name: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < name.length; i += 1) hash = Math.imul(hash ^ name.charCodeAt(i), 0x01000193);
  return hash;
}

/** It depends on the site's name alone, so results do not depend on the order in which pages were stored. */
export function groupOf(site: string): number {
  if (site !== lastSite) {
    const hash = hashOfName(site);
    lastGroup = ((hash ^ (hash >>> 16)) >>> 0) % GROUPS;
  }
  // Even if they are equal: the very same string is then recognised without reading it.
  lastSite = site;
  return lastGroup;
}

/** A count that remembers how much of it each site gave. */
export class SiteCount {
  private amount = 0;
  /** Many counts come from one site alone, and need no array. */
  private onlyGroup = 0;
  private groups: Float64Array | undefined;

  static sum(counts: Iterable<SiteCount>): SiteCount {
    const all = new SiteCount();
    for (const count of counts) all.addAll(count);
    return all;
  }

  get total(): number {
    return this.amount;
  }

  /** The sites that gave any of it. Two may share a group, so this is a little low where they are many. */
  get sites(): number {
    return this.groupsWithAny().length;
  }

  add(site: string, amount = 1): void {
    this.addToGroup(groupOf(site), amount);
  }

  /** With a `factor` of -1, it takes the other count away. */
  addAll(other: SiteCount, factor = 1): void {
    for (const group of other.groupsWithAny()) this.addToGroup(group, factor * other.inGroup(group));
  }

  inGroup(group: number): number {
    if (this.groups) return this.groups[group] ?? 0;
    return group === this.onlyGroup ? this.amount : 0;
  }

  groupsWithAny(): number[] {
    const { groups } = this;
    if (!groups) return this.amount === 0 ? [] : [this.onlyGroup];
    const found: number[] = [];
    for (let group = 0; group < GROUPS; group += 1) if (groups[group] !== 0) found.push(group);
    return found;
  }

  /** As `add`, for a tally that adds one page to many counts. */
  addToGroup(group: number, amount = 1): void {
    const groups = this.groups ?? this.makeRoomFor(group);
    if (groups) (groups[group] as number) += amount;
    this.amount += amount;
  }

  private makeRoomFor(group: number): Float64Array | undefined {
    if (this.amount === 0) this.onlyGroup = group;
    if (group === this.onlyGroup) return undefined;
    this.groups = new Float64Array(GROUPS);
    this.groups[this.onlyGroup] = this.amount;
    return this.groups;
  }
}

/** Whether a count is of more than a handful of pages, on more than a handful of sites. */
export const isEnough = (pages: SiteCount): boolean => pages.total >= LEAST_PAGES && pages.sites >= LEAST_SITES;

/** Reads a count: its total, or its total without the sites that are left out. */
export type TotalOf = (count: SiteCount) => number;

/** Reads a count with no site left out. */
export const totals: TotalOf = ({ total }) => total;

/** A statistic, and how much it would vary if other sites had been drawn. */
export interface Resampled {
  readonly value: number;
  /** Infinite where there is one site, or where the statistic has no value without some site. */
  readonly variance: number;
  /** The degrees of freedom of that variance: few where a few sites decide it. */
  readonly freedom: number;
  readonly sites: number;
}

function spreadOf(value: number, replicates: readonly number[]): Resampled {
  const sites = replicates.length;
  if (sites < 2 || !replicates.every(Number.isFinite)) return { value, variance: Infinity, freedom: 1, sites };
  const mean = sum(replicates) / sites;
  const squares = replicates.map((replicate) => (replicate - mean) ** 2);
  const total = sum(squares);
  // Satterthwaite's rule: twice the square of the variance, over the variance of that variance.
  const unevenness = sumOf(squares, (square) => (square - total / sites) ** 2);
  const freedom = Math.min(sites - 1, (2 * total ** 2) / unevenness || Infinity);
  return { value, variance: (total * (sites - 1)) / sites, freedom, sites };
}

/** As `resample`, for several statistics that are costly to compute and are computed together, such as a curve. */
export function resampleAll(statistics: (totalOf: TotalOf) => readonly number[]): Resampled[] {
  const used = new Set<SiteCount>();
  const values = statistics((count) => {
    used.add(count);
    return count.total;
  });
  const groups = new Set([...used].flatMap((count) => count.groupsWithAny()));
  const replicates = [...groups]
    .sort((a, b) => a - b)
    .map((group) => statistics((count) => count.total - count.inGroup(group)));
  return values.map((value, place) =>
    spreadOf(
      value,
      replicates.map((replicate) => replicate[place] ?? NaN),
    ),
  );
}

/** The jackknife over sites: the statistic is computed again with each site left out in turn. */
export const resample = (statistic: (totalOf: TotalOf) => number): Resampled =>
  resampleAll((totalOf) => [statistic(totalOf)])[0] as Resampled;
