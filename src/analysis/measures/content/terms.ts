import { addTo, entryOf } from '../../../system/maps.js';
import { sumOf } from '../../../system/sum.js';
import { criticalValue } from '../../inference/intervals.js';
import { LEAST_SITES } from '../../inference/sites.js';
import { Scan } from '../../scan.js';
import type { Study } from '../../study.js';
import { ROUND, column, type Table } from '../../tables/table.js';
import { firstRoundRead, groupsTally, type GroupName, type Groups } from './groups.js';
import { vocabulariesOf, type SiteWords } from './vocabulary.js';

/** The terms that are listed for each comparison. */
const MOST_TERMS = 50;
/** A difference is listed only if so many sites take part in it. */
const LEAST_SITES_LISTED = 3;

/** Each comparison lists the terms that its first group uses more than its second. */
const COMPARISONS = {
  distinctive: ['last', 'offTopic'],
  rising: ['last', 'first'],
  falling: ['first', 'last'],
  lost: ['lost', 'lasting'],
  lasting: ['lasting', 'lost'],
  forgotten: ['forgotten', 'remembered'],
  remembered: ['remembered', 'forgotten'],
} as const satisfies Record<string, readonly [GroupName, GroupName]>;

export type TermComparison = keyof typeof COMPARISONS;

export type TermRow = {
  comparison: TermComparison;
  term: string;
  sites: number;
  ofSites: number;
  share: number;
  otherSites: number | null;
  ofOtherSites: number | null;
  otherShare: number | null;
  low: number | null;
  high: number | null;
  clear: boolean;
};

export type LanguageRow = { round: string; language: string | null; sites: number; share: number };

/** For each site that uses a term, the share of its pages that do. */
type Use = ReadonlyMap<string, number>;

interface Usage {
  readonly sites: ReadonlySet<string>;
  readonly byTerm: ReadonlyMap<string, Use>;
}

const UNUSED: Use = new Map();

function usageIn(group: SiteWords): Usage {
  const byTerm = new Map<string, Map<string, number>>();
  for (const [site, pages] of group) {
    const counts = new Map<string, number>();
    for (const { terms } of pages) for (const term of terms) addTo(counts, term);
    for (const [term, count] of counts) entryOf(byTerm, term, () => new Map()).set(site, count / pages.length);
  }
  return { sites: new Set(group.keys()), byTerm };
}

const totalOf = (use: Use, power = 1): number => sumOf([...use.values()], (share) => share ** power);

/**
 * The variance of the difference between two groups' shares of a term, if they truly have the same. Each site adds the
 * square of its part in the difference, so a site that is in both groups and uses the term alike adds almost nothing.
 * The jackknife of inference/ would take sites times terms steps, and finds no variance where a few sites all agree.
 */
function varianceOf(use: Use, otherUse: Use, { sites }: Usage, { sites: others }: Usage): number {
  const count = sites.size + others.size;
  const mean = (totalOf(use) + totalOf(otherUse)) / count;
  const spread = (totalOf(use, 2) + totalOf(otherUse, 2)) / count - mean ** 2;
  const partOf = (shares: Use, site: string, size: number): number => ((shares.get(site) ?? 0) - mean) / size;
  let shared = 0;
  let apart = 0;
  let apartByChance = 0;
  for (const site of sites) {
    const part = partOf(use, site, sites.size);
    if (others.has(site)) {
      shared += (part - partOf(otherUse, site, others.size)) ** 2;
    } else {
      apart += part ** 2;
      apartByChance += spread / sites.size ** 2;
    }
  }
  for (const site of others) {
    if (sites.has(site)) continue;
    apart += partOf(otherUse, site, others.size) ** 2;
    apartByChance += spread / others.size ** 2;
  }
  return shared + Math.max(apart, apartByChance);
}

/**
 * The standard errors that the interval reaches. Squares about the common mean already err on the safe side of
 * Student's t.
 */
const LARGE_FREEDOM = 1000;

function compared(comparison: TermComparison, group: Usage, other: Usage): TermRow[] {
  const hasOther = other.sites.size >= LEAST_SITES_LISTED;
  if (!hasOther && comparison !== 'distinctive') return [];
  // The commonest terms of a small topic are worth listing even if one site is all of it.
  const leastSites = comparison === 'distinctive' ? Math.min(group.sites.size, 2) : LEAST_SITES_LISTED;
  const candidates = [...group.byTerm].flatMap(([term, use]) => {
    if (use.size < leastSites) return [];
    const otherUse = (hasOther && other.byTerm.get(term)) || UNUSED;
    const share = totalOf(use) / group.sites.size;
    const otherShare = hasOther ? totalOf(otherUse) / other.sites.size : 0;
    const sitesAhead = [...use].filter(([site, own]) => own > (otherUse.get(site) ?? 0)).length;
    return share > otherShare && sitesAhead >= leastSites ? { term, use, otherUse, share, otherShare } : [];
  });

  const sitesUsing = (term: string): number =>
    (group.byTerm.get(term)?.size ?? 0) + (other.byTerm.get(term)?.size ?? 0);
  const terms = new Set([...group.byTerm.keys(), ...other.byTerm.keys()]);
  const tests = [...terms].filter((term) => sitesUsing(term) >= LEAST_SITES).length;
  const isTested = Math.min(group.sites.size, other.sites.size) >= LEAST_SITES;
  const critical = criticalValue(LARGE_FREEDOM, Math.max(1, tests));
  return candidates
    .sort((a, b) => b.share - b.otherShare - (a.share - a.otherShare) || (a.term < b.term ? -1 : 1))
    .slice(0, MOST_TERMS)
    .map(({ term, use, otherUse, share, otherShare }) => {
      const margin = isTested ? critical * Math.sqrt(varianceOf(use, otherUse, group, other)) : undefined;
      const difference = share - otherShare;
      return {
        comparison,
        term,
        sites: use.size,
        ofSites: group.sites.size,
        share,
        otherSites: hasOther ? otherUse.size : null,
        ofOtherSites: hasOther ? other.sites.size : null,
        otherShare: hasOther ? otherShare : null,
        low: margin === undefined ? null : Math.max(-1, difference - margin),
        high: margin === undefined ? null : Math.min(1, difference + margin),
        clear: margin !== undefined && difference > margin && use.size >= LEAST_SITES,
      };
    });
}

function languageRows(round: string, group: SiteWords): LanguageRow[] {
  const rows = new Map<string | null, LanguageRow>();
  for (const pages of group.values()) {
    const languages = pages.map(({ language }) => language ?? null);
    for (const language of new Set(languages)) {
      const row = entryOf(rows, language, () => ({ round, language, sites: 0, share: 0 }));
      row.sites += 1;
      row.share += languages.filter((each) => each === language).length / pages.length;
    }
  }
  return [...rows.values()].map((row) => ({ ...row, share: row.share / group.size })).sort((a, b) => b.share - a.share);
}

export interface TopicContent {
  readonly groups: Groups;
  readonly terms: readonly TermRow[];
  readonly languages: readonly LanguageRow[];
}

async function measure(scan: Scan): Promise<TopicContent> {
  const { study } = scan;
  const groups = scan.resultOf(groupsTally);
  if (Object.values(groups).every(({ pages }) => pages === 0)) return { groups, terms: [], languages: [] };
  const words = await vocabulariesOf(study, groups);
  const usages = new Map<GroupName, Usage>();
  const usageOf = (name: GroupName): Usage => entryOf(usages, name, () => usageIn(words[name]));
  return {
    groups,
    terms: Object.entries(COMPARISONS).flatMap(([name, [group, other]]) =>
      compared(name as TermComparison, usageOf(group), usageOf(other)),
    ),
    languages: [
      ...languageRows(study.label(firstRoundRead(study)), words.first),
      ...languageRows(study.label(), words.last),
    ],
  };
}

const MEASURED = new WeakMap<Scan, Promise<TopicContent>>();

/**
 * The terms and languages of a scan that has `groupsTally`. The findings and the report share one reading of the texts.
 */
export function contentOf(scan: Scan): Promise<TopicContent> {
  const content = MEASURED.get(scan) ?? measure(scan);
  MEASURED.set(scan, content);
  return content;
}

const contentIn = (study: Study): Promise<TopicContent> => contentOf(new Scan(study, [groupsTally]));

export const terms: Table = {
  name: 'terms',
  rowFor: 'comparison and term that marks one group of pages off from another',
  columns: () => [
    column(
      'comparison',
      'string',
      'distinctive (matching pages against those that never matched), rising or falling (the last round against the ' +
        'first), lost or lasting, forgotten or remembered.',
    ),
    column('term', 'string', 'A word of the main content, in lower case.'),
    column('sites', 'integer', 'The sites that use it, in the group that uses it more.'),
    column('ofSites', 'integer', 'The sites of that group that were read.'),
    column('share', 'number', "The share of a site's pages that have it, as a mean over those sites."),
    column('otherSites', 'integer', 'The sites that use it in the other group. Empty if that has too few sites.'),
    column('ofOtherSites', 'integer', 'The sites of the other group that were read.'),
    column('otherShare', 'number', 'The share in the other group.'),
    column('low', 'number', 'The start of an interval for the difference. All intervals hold at once with 95%.'),
    column('high', 'number', 'The end of that interval.'),
    column('clear', 'boolean', 'Whether the difference is more than chance would give to any of the terms.'),
  ],
  async *rows(study) {
    yield* (await contentIn(study)).terms;
  },
};

export const languages: Table = {
  name: 'languages',
  rowFor: 'language of the matching pages, in the first round and in the last',
  columns: () => [
    ROUND,
    column('language', 'string', 'As in ISO 639-1. Empty where it is not clear.'),
    column('sites', 'integer', 'Of the sites that were read, those with a page in it.'),
    column('share', 'number', "The share of a site's pages that are in it, as a mean over the sites."),
  ],
  async *rows(study) {
    yield* (await contentIn(study)).languages;
  },
};
