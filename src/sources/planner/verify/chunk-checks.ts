import { sumOf } from '../../../system/sum.js';
import { Halt } from '../../client/halt.js';
import { fits, understands } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { Chunk } from '../read/chunk.js';
import type { Controls } from './controls.js';
import type { PlannerContext } from '../context.js';
import { Restart } from '../engine-health.js';
import { WAIT } from '../sketch-cache.js';
import type { ChunkEnd } from '../read/chunk-reader.js';
import { BrokenSplit, conditionsOf, excluding, keyOf, partingOf, within } from '../region.js';
import { thinned } from '../numbers.js';
import { membersOf } from '../split/sample.js';
import { testFor } from '../sketch.js';
import { splitByWord } from '../split/word-split.js';

/** No engine has a cap below this. */
const SMALLEST_CAP = 5;

/** Looks in each chunk for signs that it is not what was asked for, or not all of it. */
export class ChunkChecks {
  /** URLs that went missing from a chunk that gave some cause for doubt. */
  readonly suspects: string[] = [];
  private readonly context: PlannerContext;
  private readonly controls: Controls;
  /** The whole chunk in which each URL was last found. */
  private readonly homes = new Map<string, Chunk>();
  private readonly overflowPages = new Set<string>();
  /** Of the URLs that the earlier round leads us to expect, how many have been looked for, and how many were gone. */
  private readonly turnover = { expected: 20, lost: 1 };
  private largest = 0;
  private gapsTested = false;

  constructor(context: PlannerContext, controls: Controls) {
    this.context = context;
    this.controls = controls;
  }

  /** Chunks of one clause share no results, and no two overflow with the same page, unless an operator is ignored. */
  async checkApart(chunk: Chunk, { capped }: ChunkEnd): Promise<void> {
    const { region } = chunk;
    const root = keyOf({ ...region, path: [] });
    const others = chunk.urls
      .flatMap((url) => this.homes.get(url) ?? [])
      .filter(({ plan }) => plan.verdict === 'whole' && keyOf(plan.region).startsWith(root));
    const other = others[others.length >> 1];
    // An archive holds a URL at many dates and with many texts.
    if (other && others.length > Math.max(2, chunk.size * 0.3) && this.context.limits.dates !== 'all') {
      throw new BrokenSplit(partingOf(region, other.region), 'its two sides have the same results');
    }
    const page = chunk.pagesRead.at(-1) ?? 0;
    const mark = `${root}${page} ${chunk.plan.pages[page]?.digest}`;
    const last = region.path.at(-1);
    if (capped && this.overflowPages.has(mark) && last && last.kind !== 'since') {
      // The best-ranked results may all truly lie on one side.
      const sketches = await this.context.sketches.of(chunk.urlsOn(page), WAIT.briefly);
      const belongs = sketches.every((sketch) => (sketch.full || last.kind !== 'term') && testFor(last)(sketch));
      if (!belongs) throw new BrokenSplit(region.path.length - 1, 'it left the results as they were');
    }
    if (capped && page > 0) this.overflowPages.add(mark);
  }

  /** Returns if a chunk that has just been read to its end can be believed. */
  async checkWhole(chunk: Chunk, { abrupt, gaps }: ChunkEnd, expected: readonly string[]): Promise<void> {
    const { journal, health } = this.context;
    const { counted, pages } = chunk.plan;
    const shown = sumOf(
      [...new Map(Object.values(pages).map((page) => [page.digest, page])).values()],
      ({ count }) => count,
    );
    // An index may lose a few results while a long list is read.
    if (counted !== undefined && shown < counted) {
      if (counted - shown > counted / 500) await this.lowerCap(chunk);
      return;
    }
    const lost = expected.filter((url) => !this.context.journal.returned.has(url));
    const unusual = this.isUnusual(lost.length, expected.length);
    const isAsBefore = !unusual && expected.length >= 10 && lost.length <= expected.length / 2;
    const overflowSeen = !health.repeatsLastPage && journal.searches.some(({ plan }) => plan.verdict === 'capped');
    const mayBeCap =
      chunk.size >= Math.max(SMALLEST_CAP, this.largest) &&
      (!overflowSeen || (!isAsBefore && (abrupt || chunk.size === this.largest)));
    if (counted === undefined && mayBeCap && (await this.hidesResults(chunk, chunk.size, 2)))
      await this.lowerCap(chunk);
    const gap = gaps
      ? chunk.pagesRead.find((page) => (pages[page]?.count ?? 0) < chunk.step && chunk.urlsOn(page + 1).length > 0)
      : undefined;
    if (gap !== undefined && !this.gapsTested) {
      this.gapsTested = true;
      if (await this.hidesResults(chunk, gap * chunk.step, 1)) {
        journal.discard('its pages pass over results', (other) => other === chunk);
        throw new Halt(
          'The engine passes over results: its pages are short, and a narrower query shows what they left out.',
        );
      }
    }

    if (unusual || gaps) this.suspects.push(...thinned(lost, 3));
    if (unusual) await this.askAgain(chunk);
    else if (isAsBefore && this.largest > 0) this.controls.witness(chunk);
  }

  /** Takes a whole chunk into account, whether it was read just now or before the search was resumed. */
  admit(chunk: Chunk, expected: readonly string[]): void {
    for (const url of chunk.ranks.keys()) this.homes.set(url, chunk);
    this.largest = Math.max(this.largest, chunk.size);
    this.turnover.expected += expected.length;
    this.turnover.lost += expected.filter((url) => !this.context.journal.returned.has(url)).length;
  }

  /** What a region showed before it was split must turn up again in its parts. */
  isCovered(chunk: Chunk): boolean {
    const lost = chunk.urls.filter((url) => this.homes.get(url)?.plan.verdict !== 'whole');
    return lost.length <= Math.max(2, chunk.size * 0.1);
  }

  /** Whether a chunk has lost three standard deviations more than those before it. */
  private isUnusual(lost: number, expected: number): boolean {
    const rate = this.turnover.lost / this.turnover.expected;
    const variance = expected * rate * (1 - rate) * (1 + expected / this.turnover.expected);
    return lost > expected * rate + 3 * Math.sqrt(variance) + 1;
  }

  private async askAgain(chunk: Chunk): Promise<void> {
    const { journal, health, limits } = this.context;
    await this.controls.check();
    const page = limits.cursors ? 0 : (chunk.pagesRead.findLast((read) => chunk.urlsOn(read).length > 0) ?? 0);
    const again = journal.open('control', chunk.region, chunk.plan.step);
    const { more } = await again.ask(page);
    const grown = more === true && chunk.plan.pages[page]?.more === false;
    const differs = grown || again.urlsOn(page).filter((url) => !chunk.ranks.has(url)).length > 1;
    again.mark({}, differs ? 'failed: it has more results than it showed' : 'passed');
    if (!differs) return;
    const problem = 'The engine gives shrunken answers now and then.';
    health.noteTrouble(problem);
    journal.discard('it had more results when asked again', (other) => other === chunk);
    throw new Restart(problem);
  }

  private async lowerCap(chunk: Chunk): Promise<never> {
    const { journal, health } = this.context;
    await this.controls.check();
    const problem = `The engine stops at ${chunk.size} results, short of its cap. If that lasts, set "cap" to ${chunk.size}.`;
    health.noteTrouble(problem);
    if (chunk.size < SMALLEST_CAP) {
      journal.discard('it has more results than it showed', (other) => other === chunk);
      throw new Restart('The engine shows fewer results than it counts.');
    }
    health.lowerCap(chunk.size);
    chunk.mark({ verdict: 'capped' }, `the engine stopped at ${chunk.size} results`);
    journal.discard('it may have met the same cap', ({ plan, size }) => plan.verdict === 'whole' && size >= health.cap);
    throw new Restart(problem);
  }

  /**
   * Splits a chunk that seems whole, and asks for the pages of each side that answer to a doubtful rank. Results
   * there that the chunk lacks were hidden from it, if there are `enough` not to be chance.
   */
  private async hidesResults(chunk: Chunk, rank: number, enough: number): Promise<boolean> {
    const { journal, sketches, limits } = this.context;
    if (limits.cursors) return false;
    const members = membersOf(await sketches.of(thinned(chunk.urls, 200), WAIT.long));
    const allows = (condition: Condition): boolean =>
      fits(limits, conditionsOf(within(chunk.region, excluding(condition))));
    const split = splitByWord({ members, cost: (share) => (share - 0.5) ** 2, allows }, sketches);
    if (!split) return false;

    const hidden = new Set<string>();
    for (const side of [split.condition, excluding(split.condition)].filter((it) => understands(limits, it))) {
      const test = journal.open('test', within(chunk.region, side), chunk.step);
      const start = Math.floor((rank * (side.negated ? 1 - split.share : split.share)) / chunk.step);
      for (let page = start; page < start + 2 && page * chunk.step < chunk.size && hidden.size < enough; page += 1) {
        const { count, more } = await test.ask(page);
        for (const url of test.urlsOn(page)) if (!chunk.ranks.has(url)) hidden.add(url);
        if (more === false || (more === undefined && count < chunk.step / 2)) break;
      }
      test.mark({}, hidden.size < enough ? 'nothing was hidden' : 'it shows results that the wider query hid');
      if (hidden.size >= enough) return true;
    }
    return false;
  }
}
