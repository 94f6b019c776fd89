import type { PlannerContext } from '../context.js';
import { isRoot } from '../region.js';
import { WAIT } from '../sketch-cache.js';
import { requireWorking } from '../verify/controls.js';
import type { Chunk, PageNote } from './chunk.js';
import { PADDING_RUN, endsInPadding, mayBePadded } from './padding.js';
import { lastPageOf, routeFor, type Expectation, type Paging } from './route.js';

/** The size of a page is taken to be this until one has been seen. */
const USUAL_STEP = 10;
/** How far out a claimed total may be, as the spread of an `Expectation`. */
const TOTAL_SPREAD = { exact: 0.01, estimated: 0.8 } as const;
/** An index may lose this share of a long list while it is read. */
const LOSS_WHILE_READING = 0.002;
/** An archive lists a URL once for each capture, so a page larger than this may rightly hold only known URLs. */
const LARGEST_REPEATED_PAGE = 100;

export function pagingOf({ journal, health }: PlannerContext): Paging {
  const first = journal.chunks.find(({ plan }) => plan.pages[0]?.count)?.plan;
  return {
    step: journal.step ?? Math.max(first?.step ?? 0, USUAL_STEP),
    cap: health.cap,
    flagsEnd: first?.pages[0]?.more !== undefined,
  };
}

/** Whether the engine says that another page follows, or says nothing and has filled this one. */
export const promisesMore = ({ more, count }: PageNote, step: number): boolean => more ?? count >= step;

/** Whether an earlier page has the same results: many engines answer a page past the end with the last one. */
function repeatsEarlierPage({ plan: { pages }, pagesRead }: Chunk, page: number): boolean {
  return pagesRead.some((other) => other < page && pages[other]?.digest === pages[page]?.digest);
}

function hasOwnResults(chunk: Chunk, page: number): boolean {
  return Boolean(chunk.plan.pages[page]?.count) && !repeatsEarlierPage(chunk, page);
}

/** Whether a later page, read on the way to the end, has results of its own. */
const goesOnAfter = (chunk: Chunk, page: number): boolean =>
  chunk.pagesRead.some((later) => later > page && hasOwnResults(chunk, later));

function lastRankOf(chunk: Chunk): number {
  const page = chunk.pagesRead.findLast((read) => hasOwnResults(chunk, read)) ?? 0;
  return page * chunk.step + (chunk.plan.pages[page]?.count ?? 0);
}

/**
 * Reads a chunk to its end, or finds out for as little as can be that it has none within the cap. It takes the answers
 * as they come: what a loose engine leaves out of them is measured, and looked for, afterwards.
 */
export class ChunkReader {
  private readonly context: PlannerContext;

  constructor(context: PlannerContext) {
    this.context = context;
  }

  /** Without an expectation, it reads every page in order, as far as the cap. */
  async read(chunk: Chunk, expectation?: Expectation): Promise<'whole' | 'capped'> {
    // The first page shows the size of a page, and that of a whole clause is the ranking that rounds are compared by.
    if (chunk.plan.step === undefined || isRoot(chunk.region) || this.context.limits.firstPageFirst)
      await chunk.page(0);
    if (expectation && (await this.overflows(chunk, expectation))) return 'capped';
    return (await this.readInOrder(chunk)) && !this.endsBeforeItsCount(chunk) ? 'whole' : 'capped';
  }

  /** For a query that is expected to be short. Returns whether it came to its end within so many pages. */
  async readFirstPages(chunk: Chunk, pages: number): Promise<boolean> {
    const layout = pagingOf(this.context);
    for (let page = 0; page < pages && page <= lastPageOf(layout); page += 1) {
      const note = await chunk.page(page);
      if (!hasOwnResults(chunk, page) || !promisesMore(note, layout.step)) return true;
      if (await this.isPadding(chunk, page)) return true;
    }
    return false;
  }

  /** Looks for the end where it is expected, and goes up from there. */
  private async overflows(chunk: Chunk, expectation: Expectation): Promise<boolean> {
    const { limits, health } = this.context;
    const { cap } = health;
    if (cap === Infinity) return false;
    // A total is only a hint. To split for nothing costs little, while to read for nothing would cost the whole cap.
    const claimsMore = (): boolean => (chunk.plan.counted ?? 0) > cap;
    if (limits.cursors) return (await chunk.page(0)).more === true && claimsMore();
    const first = chunk.plan.pages[0];
    if (first && (first.count === 0 || (first.more === false && first.count < cap))) return false;

    const spread = chunk.plan.counted === undefined ? TOTAL_SPREAD.estimated : TOTAL_SPREAD.exact;
    const expected = chunk.total === undefined ? expectation : { size: chunk.total, spread };
    for (const page of routeFor(expected, { ...pagingOf(this.context), step: chunk.step }).pages) {
      if (claimsMore()) return true;
      const note = await chunk.page(page);
      if (note.count === 0 || this.isPastEnd(chunk, page)) return false;
      const isAtCap = this.isAtCap(chunk, page, note);
      if ((isAtCap || this.isKnownToPad()) && (await this.isPadding(chunk, page))) return false;
      if (isAtCap) {
        if (health.repeatsLastPage && page > 0) await chunk.page(page - 1);
        return !this.isPastEnd(chunk, page);
      }
      if (!promisesMore(note, chunk.step)) return false;
    }
    return false;
  }

  private isAtCap({ step, plan: { counted } }: Chunk, page: number, { count, more }: PageNote): boolean {
    const { cap } = this.context.health;
    if (page < lastPageOf({ step, cap }) || count === 0) return false;
    const lastRank = page * step + count;
    if (counted !== undefined && counted <= cap && more === false) return counted > lastRank;
    return more === true || lastRank >= cap;
  }

  private isPastEnd(chunk: Chunk, page: number): boolean {
    const isRepeat = repeatsEarlierPage(chunk, page);
    if (isRepeat) this.context.health.noteRepeatedPage();
    return isRepeat;
  }

  /** Returns whether the list ended before the cap. */
  private async readInOrder(chunk: Chunk): Promise<boolean> {
    const { health } = this.context;
    const seen = new Set<string>();
    let hasShortPage = false;

    for (let page = 0; ; page += 1) {
      const before = chunk.plan.pages[page - 1];
      const isDue = !before || promisesMore(before, chunk.step) || goesOnAfter(chunk, page);
      let note = await chunk.page(page);
      if (note.count === 0 && isDue) note = await this.askEmptyAgain(chunk, page);
      const goesOn = goesOnAfter(chunk, page);

      const known = chunk.urlsOn(page).filter((url) => seen.has(url)).length;
      const isAllKnown = known === note.count && note.count <= LARGEST_REPEATED_PAGE && note.more === undefined;
      const isRepeat = note.count > 0 && (repeatsEarlierPage(chunk, page) || isAllKnown);
      if (isRepeat) health.noteRepeatedPage();
      // An engine may promise more for ever.
      const isEmptyEnd = note.count === 0 && (note.more !== true || before?.count === 0);
      if (!goesOn && (isEmptyEnd || isRepeat)) return true;

      hasShortPage ||= before !== undefined && before.count < chunk.step;
      for (const url of chunk.urlsOn(page)) seen.add(url);
      const isLast = page >= lastPageOf({ step: chunk.step, cap: health.cap });
      if ((isLast || this.isKnownToPad()) && (await this.isPadding(chunk, page))) return true;
      // Where pages are short, a short last one is no sign of the end.
      if (this.isAtCap(chunk, page, note) || (isLast && hasShortPage && known === 0)) return false;
      if (seen.size >= health.cap && chunk.plan.counted !== seen.size) return false;
      if (isLast || (note.more === false && !goesOn)) return true;
    }
  }

  /** An empty page where results were due is believed only when it comes again from an engine that is working. */
  private async askEmptyAgain(chunk: Chunk, page: number): Promise<PageNote> {
    let note = await chunk.ask(page);
    const isEmptyTopic = page === 0 && isRoot(chunk.region);
    if (note.count === 0 && !isEmptyTopic && (await requireWorking(this.context)).recovered)
      note = await chunk.ask(page);
    // A list that only varies in length has few results past its former end.
    if (note.count > (page === 0 ? 0 : chunk.step / 2)) chunk.mark({ wasEmpty: true });
    return note;
  }

  /** A list that stops short of its own exact count has met a cap that was never declared. */
  private endsBeforeItsCount(chunk: Chunk): boolean {
    const lastRank = lastRankOf(chunk);
    const isCut = lastRank >= chunk.step && lastRank < (chunk.plan.counted ?? 0) * (1 - LOSS_WHILE_READING);
    if (!isCut || this.context.limits.cursors) return false;
    this.context.health.lowerCap(lastRank);
    return true;
  }

  /** Until then, only a list that reaches the cap waits for its downloads. */
  private isKnownToPad(): boolean {
    const { chunks } = this.context.journal;
    if (chunks.some(({ plan }) => plan.padded)) return true;
    const last = chunks.findLast(({ purpose, isWhole }) => purpose === 'search' && isWhole);
    return last !== undefined && endsInPadding(last, last.pagesRead.at(-1) ?? 0, this.context);
  }

  private async isPadding(chunk: Chunk, page: number): Promise<boolean> {
    const { documents, sketches } = this.context;
    const urls = chunk.urlsOn(page);
    if (!mayBePadded(chunk, this.context) || urls.length < PADDING_RUN) return false;
    const unread = urls.filter((url) => documents.outcome(url) === 'unknown');
    await sketches.waitForVisits(unread, this.isKnownToPad() ? WAIT.long : WAIT.briefly);
    if (!endsInPadding(chunk, page, this.context)) return false;
    chunk.mark({ padded: true });
    return true;
  }
}
