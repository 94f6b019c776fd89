import type { CheckedResultPage, PreparedEngine } from '../client/prepared-engine.js';
import { fits, understands } from '../client/spelling.js';
import type { Condition, EngineResult } from '../engine.js';
import type { Preview, PreviewContext } from '../source.js';
import { thinned } from './numbers.js';
import { lastPageOf } from './read/route.js';
import { excluding, isSameSplit } from './region.js';
import { FEW_TEXTS } from './sketch-cache.js';
import { sketchOf, testFor, wordWith, type Sketch } from './sketch.js';
import { membersOf } from './split/sample.js';
import { splitByWord } from './split/word-split.js';

export type Size = NonNullable<Preview['size']>;

/** An engine with no cap is not searched further than this. */
const LAST_PAGE = 127;
const MOST_NARROWINGS = 6;
/** The documents from which each narrowing is chosen. */
const DOWNLOADS = 40;

/** A query, with its first page. */
export interface FirstPage {
  readonly conditions: readonly Condition[];
  readonly answer: CheckedResultPage;
  readonly abstracts: Preview['abstracts'];
}

interface Count {
  /** Infinity if the last page that can be read is full. */
  readonly results: number;
  readonly seen: readonly EngineResult[];
}

const storeNothing = (): void => {};

export async function firstPageOf(engine: PreparedEngine, conditions: readonly Condition[]): Promise<FirstPage> {
  const { value, spent } = await engine.page(conditions, { page: 0, offset: 0 }, storeNothing);
  const [abstract] = spent.abstracts ?? [];
  return { conditions, answer: value, abstracts: abstract && (abstract.insteadOfDownload ? 'always' : 'fallback') };
}

/** The most results that are counted by pages. */
function mostCountedBy({ limits: { cap = Infinity } }: PreparedEngine, step: number): number {
  return Math.min(cap, (LAST_PAGE + 1) * step);
}

/** Finds a query's last page by bisection. */
async function count(engine: PreparedEngine, { conditions, answer: first }: FirstPage, step: number): Promise<Count> {
  const most = mostCountedBy(engine, step);
  const last = lastPageOf({ step, cap: most });
  const seen = [...first.results];
  /** The pages by their first URL, since an engine may answer every page past the end with the last one. */
  const pagesByHead = new Map([[first.results[0]?.url, 0]]);
  // The page `low` has results, and so many follow from its start. No page from `high` on is full.
  let low = 0;
  let fromLow = first.count;
  let high = first.more === false || first.count === 0 ? 1 : last + 1;

  for (let page = last; high - low > 1; page = (low + high) >> 1) {
    const { value } = await engine.page(conditions, { page, offset: page * step }, storeNothing);
    const head = value.results[0]?.url;
    const isRepeat = (pagesByHead.get(head) ?? Infinity) < page;
    seen.push(...value.results);
    if (!pagesByHead.has(head)) pagesByHead.set(head, page);
    if (value.count === 0 || isRepeat) {
      high = page;
    } else if (value.count < step && value.more === undefined) {
      // A short page is at the end or past it, and the page before tells which.
      high = page;
      fromLow = step + value.count;
    } else {
      low = page;
      if (fromLow <= step || value.count > fromLow) fromLow = value.count;
      if (value.more === false) break;
    }
  }
  const results = low * step + fromLow;
  return { results: results >= most ? Infinity : results, seen };
}

/** One word to include and one to exclude, so that what is left favours neither long documents nor short ones. */
function narrowingOf(
  { limits }: PreparedEngine,
  conditions: readonly Condition[],
  texts: ReadonlyMap<string, string>,
): { added: Condition[]; share: number } {
  const wordOf = ({ url }: Sketch, hash: number): string | undefined => wordWith(hash, texts.get(url) ?? '');
  let members = membersOf([...texts].map(([url, text]) => sketchOf(url, text)));
  const added: Condition[] = [];
  for (const negated of [false, true]) {
    const used = [...conditions, ...added];
    const allows = (word: Condition): boolean =>
      understands(limits, excluding(word)) &&
      fits(limits, [...used, word]) &&
      !used.some((other) => isSameSplit(other, word));
    const split = splitByWord({ members, cost: (share) => 1 + (share - 0.5) ** 2, allows }, { wordOf });
    if (!split) break;
    const condition = { ...split.condition, negated };
    added.push(condition);
    members = members.filter(({ sketch }) => testFor(condition)(sketch));
  }
  return { added, share: members.length / texts.size };
}

const listingOf = ({ answer }: FirstPage): string => answer.results.map(({ url }) => url).join();

/**
 * A clause's size: as the engine claims, or counted by its pages. One that passes the cap is narrowed by words whose
 * share of its documents is known, until what is left can be counted.
 */
export async function sizeOf(engine: PreparedEngine, clause: FirstPage, read: PreviewContext['read']): Promise<Size> {
  const { answer } = clause;
  const { pageSize: step = answer.count || 1, cursors } = engine.limits;
  if (answer.total !== undefined) return { results: answer.total, basis: answer.exact ? 'counted' : 'estimated' };
  if (cursors) return { results: answer.count, basis: answer.cursor ? 'at least' : 'counted' };
  let part = await count(engine, clause, step);
  if (part.results < Infinity) return { results: part.results, basis: 'counted' };

  let query = clause;
  let share = 1;
  for (let narrowings = 0; read && narrowings < MOST_NARROWINGS && part.results === Infinity; narrowings += 1) {
    const texts = await read(thinned(part.seen, DOWNLOADS).map(({ url }) => url));
    const narrowing = texts.size >= FEW_TEXTS ? narrowingOf(engine, query.conditions, texts) : undefined;
    if (!narrowing?.added.length) break;
    const narrower = await firstPageOf(engine, [...query.conditions, ...narrowing.added]);
    // An engine that ignores the words would make the topic seem ever larger.
    if (listingOf(narrower) === listingOf(query)) break;
    query = narrower;
    share *= narrowing.share;
    part = await count(engine, query, step);
  }
  const least = mostCountedBy(engine, step);
  if (part.results === Infinity) return { results: least, basis: 'at least' };
  return { results: Number(Math.max(least, part.results / share).toPrecision(2)), basis: 'estimated' };
}
