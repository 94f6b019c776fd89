import type { CheckedResultPage, PreparedEngine } from '../client/prepared-engine.js';
import { fits, understands } from '../client/spelling.js';
import type { Condition, EngineResult } from '../engine.js';
import type { Trial, TrialContext } from '../source.js';
import { lastPageOf } from './forecast.js';
import { FEW } from './library.js';
import { excluding, nameOf } from './region.js';
import { membersOf, thinned, type Member } from './sample.js';
import { hashOf, sketchOf, testFor, wordsIn, type Sketch } from './sketch.js';
import { splitByTerm } from './splits.js';

type Size = NonNullable<Trial['size']>;

/** An engine with no cap is not searched further than this. */
const LAST_PAGE = 127;
const NARROWINGS = 6;
const DOWNLOADS = 40;

interface Count {
  /** Infinity if the last page that can be read is full. */
  readonly results: number;
  readonly seen: readonly EngineResult[];
}

/** Finds a query's last page by bisection. */
async function count(
  asker: PreparedEngine,
  conditions: readonly Condition[],
  first: CheckedResultPage,
  step: number,
): Promise<Count> {
  const { cap = Infinity } = asker.limits;
  const last = Math.min(lastPageOf({ step, cap }), LAST_PAGE);
  const seen = [...first.results];
  /** The pages by their first URL, since an engine may answer every page past the end with the last one. */
  const heads = new Map([[first.results[0]?.url, 0]]);
  let [low, high, onLow] = [0, first.more === false || first.count === 0 ? 1 : last + 1, first.count];
  for (let page = last; high - low > 1; page = (low + high) >> 1) {
    const { value } = await asker.page(conditions, { page, offset: page * step }, () => {});
    const head = value.results[0]?.url;
    seen.push(...value.results);
    // A short page is at the end or past it, and the page before tells which.
    if (value.count === 0 || (heads.get(head) ?? Infinity) < page) high = page;
    else if (value.count < step && value.more === undefined) [high, onLow] = [page, step + value.count];
    else [low, onLow] = [page, Math.max(value.count, onLow > step ? onLow : 0)];
    if (!heads.has(head)) heads.set(head, page);
    if (low === page && value.more === false) break;
  }
  const results = low * step + onLow;
  return { results: results >= Math.min(cap, (last + 1) * step) ? Infinity : results, seen };
}

/** One word to include and one to exclude, so that what is left favours neither long documents nor short ones. */
function narrowing(
  asker: PreparedEngine,
  conditions: readonly Condition[],
  texts: ReadonlyMap<string, string>,
): { by: Condition[]; share: number } {
  const wordOf = ({ url }: Sketch, hash: number): string | undefined =>
    wordsIn(texts.get(url) ?? '').find((word) => hashOf(word) === hash);
  let members: Member[] = membersOf([...texts].map(([url, text]) => sketchOf(url, text, true, undefined)));
  const by: Condition[] = [];
  for (const negated of [false, true]) {
    const all = [...conditions, ...by];
    const allows = (it: Condition): boolean =>
      understands(asker.limits, excluding(it)) &&
      fits(asker.limits, [...all, it]) &&
      !all.some((other) => nameOf(other) === nameOf(it));
    const split = splitByTerm({ members, cost: (share) => 1 + (share - 0.5) ** 2, allows }, { wordOf });
    if (!split) break;
    const condition = { ...split.condition, negated };
    by.push(condition);
    members = members.filter(({ sketch }) => testFor(condition)(sketch));
  }
  return { by, share: members.length / texts.size };
}

/**
 * A clause's size: as the engine claims, or counted by its pages. One that passes the cap is narrowed by words whose
 * share of its documents is known, until what is left can be counted.
 */
export async function sizeOf(
  asker: PreparedEngine,
  clause: readonly Condition[],
  first: CheckedResultPage,
  read: TrialContext['read'],
): Promise<Size> {
  const { pageSize: step = first.count || 1, cap = Infinity, cursors } = asker.limits;
  if (first.total !== undefined) return { results: first.total, basis: first.exact ? 'counted' : 'estimated' };
  if (cursors) return { results: first.count, basis: first.cursor ? 'at least' : 'counted' };
  let part = await count(asker, clause, first, step);
  if (part.results < Infinity) return { results: part.results, basis: 'counted' };

  const floor = Math.min(cap, (LAST_PAGE + 1) * step);
  const conditions = [...clause];
  let share = 1;
  for (let round = 0; read && round < NARROWINGS && part.results === Infinity; round += 1) {
    const texts = await read(thinned(part.seen, DOWNLOADS).map(({ url }) => url));
    const next = texts.size >= FEW ? narrowing(asker, conditions, texts) : undefined;
    if (!next?.by.length) break;
    conditions.push(...next.by);
    const { value: top } = await asker.page(conditions, { page: 0, offset: 0 }, () => {});
    // An engine that ignores the words would make the topic seem ever larger.
    if (
      top.results.map(({ url }) => url).join() ===
      part.seen
        .slice(0, top.count)
        .map(({ url }) => url)
        .join()
    )
      break;
    share *= next.share;
    part = await count(asker, conditions, top, step);
  }
  if (part.results === Infinity) return { results: floor, basis: 'at least' };
  return { results: Number(Math.max(floor, part.results / share).toPrecision(2)), basis: 'estimated' };
}
