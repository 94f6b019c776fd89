import { isoDay } from '../../../system/clock.js';
import { DAY } from '../../../system/duration.js';
import { domainOf, hostOf, siteOf } from '../../../model/url.js';
import { addTo } from '../../../system/maps.js';
import type { Condition } from '../../engine.js';
import type { Region } from '../region.js';
import { extensionOf, testFor } from '../sketch.js';
import { shareOf, weightOf, type WeightedSketch } from './sample.js';

/** A way to divide a region in two. */
export interface Split {
  readonly condition: Condition;
  /** The share that is expected to meet the condition. */
  readonly share: number;
  /** The sample cannot tell which of its members do. */
  readonly blind?: boolean;
  /** For a word: the share of the sample that has it. */
  readonly seen?: number;
  /** The two sides are alike but for the word and their length, so that either can stand for the other. */
  readonly alike?: boolean;
}

/** What a split is chosen from, and by. */
export interface SplitOptions {
  readonly members: readonly WeightedSketch[];
  /** What a split with this share would waste. Lower is better. */
  readonly cost: (share: number) => number;
  readonly allows: (condition: Condition) => boolean;
}

const FILE_TYPES = ['pdf', 'doc', 'docx', 'xls', 'xlsx', 'ppt', 'pptx', 'ps', 'rtf', 'txt', 'odt'];
/** An IPv6 host, or the mark for the domain of a numeric one. */
const NO_SITE_NAME = /[([:]/;
const FIRST_DAY = '1990-01-01';
/** The median of fewer dates than this is not used. */
const FEW_DATES = 8;
/** A sample may have no page on one side of a date, and the region some. */
const LEAST_DATED_SHARE = 0.1;
const LEAST_SHARE = 0.001;

export const divides = ({ share }: { share: number }): boolean => share > LEAST_SHARE && share < 1 - LEAST_SHARE;

const ADDRESS_VALUES = {
  site: (url: string): string[] => [hostOf(url), siteOf(url), domainOf(url)].filter((it) => !NO_SITE_NAME.test(it)),
  filetype: (url: string): string[] => FILE_TYPES.filter((type) => type === extensionOf(url)),
};

export function splitByAddress({ members, cost, allows }: SplitOptions, kind: 'site' | 'filetype'): Split | undefined {
  const weights = new Map<string, number>();
  for (const { sketch, weight } of members) {
    for (const value of new Set(ADDRESS_VALUES[kind](sketch.url))) {
      addTo(weights, value, weight);
    }
  }
  const all = weightOf(members);
  return [...weights]
    .map(([value, weight]) => ({ condition: { kind, value, negated: false }, share: weight / all }))
    .filter((split) => divides(split) && allows(split.condition))
    .sort((a, b) => cost(a.share) - cost(b.share))[0];
}

/** At the median of the dates that the engine gave, or else in the middle of the range. */
export function splitByDate({ members, allows }: SplitOptions, region: Region, now: number): Split | undefined {
  const bound = (negated: boolean): string | undefined =>
    region.path.findLast((it) => it.kind === 'since' && it.negated === negated)?.value;
  const from = bound(false) ?? FIRST_DAY;
  const before = bound(true) ?? isoDay(now + DAY);
  const days = members.flatMap(({ sketch: { day } }) => (day && day > from && day < before ? [day] : [])).sort();
  const median = days.length >= FEW_DATES ? days[days.length >> 1] : undefined;
  const value = median ?? isoDay((Date.parse(from) + Date.parse(before)) / 2);
  const condition: Condition = { kind: 'since', value, negated: false };
  if (value <= from || !allows(condition)) return undefined;
  if (!median) return { condition, share: 0.5, blind: true };
  const share = shareOf(members, testFor(condition));
  return { condition, share: Math.min(1 - LEAST_DATED_SHARE, Math.max(LEAST_DATED_SHARE, share)) };
}
