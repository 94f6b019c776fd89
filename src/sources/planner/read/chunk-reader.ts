import type { PlannerContext } from '../context.js';
import { isRoot } from '../region.js';
import type { Controls } from '../verify/controls.js';
import type { Chunk, PageNote } from './chunk.js';
import { lastPageOf, routeFor, type Expectation, type Layout } from './route.js';

/** The size of a page is taken to be this until one has been seen. */
const USUAL_STEP = 10;
/** How far out a claimed total may be, as the spread of an `Expectation`. */
const TOTAL_SPREAD = { exact: 0.01, estimated: 0.8 } as const;
/** At an engine that gives empty pages, one is believed only after so many more tries. */
const TRIES_AT_EMPTY_PAGE = 3;
/** An archive lists a URL once for each capture, so a page larger than this may rightly hold only known URLs. */
const LARGEST_REPEATED_PAGE = 100;

/** How the reading of a chunk ended. */
export interface ChunkEnd {
  readonly capped: boolean;
  /** It ended on a full page, or against the engine's word, as it would at a cap that was never declared. */
  readonly abrupt?: boolean;
  /** A page before the end was short, so results may have been skipped. */
  readonly gaps?: boolean;
}

const CAPPED: ChunkEnd = { capped: true };

export function layoutOf({ journal, health }: PlannerContext): Layout {
  const first = journal.chunks.find(({ plan }) => plan.pages[0]?.count)?.plan;
  return {
    step: journal.step ?? first?.step ?? USUAL_STEP,
    cap: health.cap,
    flagsEnd: first?.pages[0]?.more !== undefined,
  };
}

/** Whether the engine says that another page follows, or says nothing and has filled this one. */
const promisesMore = ({ more, count }: PageNote, step: number): boolean => more ?? count >= step;

/** Whether an earlier page has the same results: many engines answer a page past the end with the last one. */
function repeatsEarlierPage({ plan: { pages }, pagesRead }: Chunk, page: number): boolean {
  return pagesRead.some((other) => other < page && pages[other]?.digest === pages[page]?.digest);
}

/** Whether a later page, read on the way to the end, has results of its own. */
function goesOnAfter(chunk: Chunk, page: number): boolean {
  const hasOwnResults = (later: number): boolean =>
    Boolean(chunk.plan.pages[later]?.count) && !repeatsEarlierPage(chunk, later);
  return chunk.pagesRead.some((later) => later > page && hasOwnResults(later));
}

/** The pages that are short though not the last, or that share a result with another. */
function doubtfulPagesOf(chunk: Chunk): Set<number> {
  const countOn = (page: number): number => chunk.plan.pages[page]?.count ?? 0;
  const last = chunk.pagesRead.findLast(countOn) ?? 0;
  const doubtful = new Set(chunk.pagesRead.filter((page) => page < last && countOn(page) < chunk.step));
  const firstPages = new Map<string, number>();
  for (const page of chunk.pagesRead.filter((read) => !repeatsEarlierPage(chunk, read))) {
    for (const url of chunk.urlsOn(page)) {
      const first = firstPages.get(url) ?? page;
      firstPages.set(url, first);
      if (first !== page) doubtful.add(first).add(page);
    }
  }
  return doubtful;
}

/** Reads a chunk to its end, or finds out for as little as can be that it has none within the cap. */
export class ChunkReader {
  private readonly context: PlannerContext;
  private readonly controls: Controls;

  constructor(context: PlannerContext, controls: Controls) {
    this.context = context;
    this.controls = controls;
  }

  /** Without an expectation, it reads every page in order, as far as the cap. */
  async read(chunk: Chunk, expectation?: Expectation): Promise<ChunkEnd> {
    // The first page shows the size of a page, and that of a whole clause is the ranking that rounds are compared by.
    if (chunk.plan.step === undefined || isRoot(chunk.region)) await chunk.page(0);
    if (expectation && (await this.overflows(chunk, expectation))) return CAPPED;
    const end = await this.readInOrder(chunk);
    const hasGrown = end.gaps && (await this.fillGaps(chunk));
    return hasGrown ? this.readInOrder(chunk) : end;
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
    for (const page of routeFor(expected, { ...layoutOf(this.context), step: chunk.step }).pages) {
      if (claimsMore()) return true;
      const note = await chunk.page(page);
      if (note.count === 0 || this.isPastEnd(chunk, page)) return false;
      if (this.isAtCap(chunk, page, note)) {
        if (health.repeatsLastPage && page > 0) await chunk.page(page - 1);
        return !this.isPastEnd(chunk, page);
      }
      if (!promisesMore(note, chunk.step)) return false;
    }
    return false;
  }

  private isAtCap({ step, plan: { counted } }: Chunk, page: number, { count, more }: PageNote): boolean {
    const { cap, givesShortPages } = this.context.health;
    if (page < lastPageOf({ step, cap }) || count === 0) return false;
    const lastRank = page * step + count;
    if (counted !== undefined && counted <= cap && more === false) return counted > lastRank;
    return more === true || lastRank >= cap || givesShortPages;
  }

  private isPastEnd(chunk: Chunk, page: number): boolean {
    const isRepeat = repeatsEarlierPage(chunk, page);
    if (isRepeat) this.context.health.noteRepeatedPage();
    return isRepeat;
  }

  private async readInOrder(chunk: Chunk): Promise<ChunkEnd> {
    const { health } = this.context;
    const seen = new Set<string>();
    let gaps = false;

    for (let page = 0; ; page += 1) {
      const before = chunk.plan.pages[page - 1];
      const wasPromised = !before || promisesMore(before, chunk.step);
      let note = await chunk.page(page);
      if (note.count === 0 && (wasPromised || goesOnAfter(chunk, page))) note = await this.askEmptyAgain(chunk, page);
      const goesOn = goesOnAfter(chunk, page);

      const known = chunk.urlsOn(page).filter((url) => seen.has(url)).length;
      const isAllKnown = known === note.count && note.count <= LARGEST_REPEATED_PAGE && note.more !== true;
      const isRepeat = note.count > 0 && (repeatsEarlierPage(chunk, page) || isAllKnown);
      if (isRepeat) health.noteRepeatedPage();
      const isEmptyEnd = note.count === 0 && note.more !== true;
      if (!goesOn && (isEmptyEnd || isRepeat)) return { capped: false, abrupt: before && wasPromised, gaps };
      // An engine may promise more for ever.
      if (!goesOn && note.count === 0 && before?.count === 0) return { capped: false, abrupt: true, gaps };

      gaps ||= known > 0 || (before !== undefined && before.count < chunk.step);
      for (const url of chunk.urlsOn(page)) seen.add(url);
      const isLast = page >= lastPageOf({ step: chunk.step, cap: health.cap });
      if (this.isAtCap(chunk, page, note) || (isLast && gaps && known === 0)) return CAPPED;
      if (seen.size >= health.cap && chunk.plan.counted !== seen.size) return CAPPED;
      if (isLast || (note.more === false && !goesOn)) return { capped: false, abrupt: note.count >= chunk.step, gaps };
    }
  }

  /** An empty page where results were due is believed only when it comes again from an engine that is working. */
  private async askEmptyAgain(chunk: Chunk, page: number): Promise<PageNote> {
    const { health } = this.context;
    if (page > 0 || !isRoot(chunk.region)) await this.controls.check();
    let note = await chunk.ask(page);
    for (let tries = 0; health.givesEmptyPages && note.count === 0 && tries < TRIES_AT_EMPTY_PAGE; tries += 1) {
      note = await chunk.ask(page);
    }
    if (note.count > 0) health.noteEmptyPage();
    return note;
  }

  /** Asks again for the doubtful pages, and says whether that brought anything new. */
  private async fillGaps(chunk: Chunk): Promise<boolean> {
    const { health, limits } = this.context;
    const sizeAtFirst = chunk.size;
    for (const page of doubtfulPagesOf(chunk)) {
      if (health.alwaysGivesShortPages || limits.cursors) break;
      const { size } = chunk;
      await chunk.ask(page);
      health.noteShortPage({ stayedShort: chunk.size === size });
    }
    if (chunk.size > sizeAtFirst) health.noteTrouble('The engine leaves results out of its pages now and then.');
    return chunk.size > sizeAtFirst;
  }
}
