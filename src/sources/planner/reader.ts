import type { Chunk, PageNote } from './chunk.js';
import type { Controls } from './controls.js';
import type { Desk } from './desk.js';
import { lastPageOf, routeFor, type Expectation, type Layout } from './forecast.js';

/** After so many short pages in a row that stay short, they are the engine's way, and are not asked for again. */
const HABIT = 3;

/** How the reading of a chunk ended. */
export interface Reading {
  readonly capped: boolean;
  /** It ended on a full page, or against the engine's word, as it would at a cap that was never declared. */
  readonly abrupt?: boolean;
  /** A page before the end was short, so results may have been passed over. */
  readonly gaps?: boolean;
}

const CAPPED: Reading = { capped: true };

export function layoutOf({ journal, habits }: Desk): Layout {
  const first = journal.chunks.find(({ plan }) => plan.pages[0]?.count)?.plan;
  return { step: journal.step ?? first?.step ?? 10, cap: habits.cap, flagsEnd: first?.pages[0]?.more !== undefined };
}

/** Reads a chunk to its end, or finds out for as little as can be that it has none within the cap. */
export class Reader {
  private readonly desk: Desk;
  private readonly controls: Controls;

  constructor(desk: Desk, controls: Controls) {
    this.desk = desk;
    this.controls = controls;
  }

  /** Without an expectation, it reads every page in order, as far as the cap. */
  async read(chunk: Chunk, expectation?: Expectation): Promise<Reading> {
    // The first page shows the size of a page, and that of a whole clause is the ranking that rounds are compared by.
    if (chunk.plan.step === undefined || chunk.region.path.length === 0) await chunk.page(0);
    if (expectation && (await this.overflows(chunk, expectation))) return CAPPED;
    const reading = await this.readThrough(chunk);
    if (!reading.gaps || !(await this.mend(chunk))) return reading;
    return this.readThrough(chunk);
  }

  private async overflows(chunk: Chunk, expectation: Expectation): Promise<boolean> {
    const { limits, habits } = this.desk;
    const { cap } = habits;
    if (cap === Infinity) return false;
    const layout = { ...layoutOf(this.desk), step: chunk.step };
    // A total is only a hint. To split for nothing costs little, while to read for nothing would cost the whole cap.
    const claimsMore = (): boolean => (chunk.plan.counted ?? 0) > cap;
    const first = chunk.plan.pages[0];
    if (limits.cursors) return (await chunk.page(0)).more === true && claimsMore();
    if (first && (first.count === 0 || (first.more === false && first.count < cap))) return false;

    const hinted = chunk.total !== undefined && {
      size: chunk.total,
      spread: chunk.plan.counted === undefined ? 0.8 : 0.01,
    };
    for (const page of routeFor(hinted || expectation, layout).pages) {
      if (claimsMore()) return true;
      const note = await chunk.page(page);
      if (note.count === 0 || this.twinOf(chunk, page) !== undefined) return false;
      if (this.isAtCap(chunk, page, note)) {
        if (habits.repeats && page > 0) await chunk.page(page - 1);
        return this.twinOf(chunk, page) === undefined;
      }
      if (note.more === false || (note.more === undefined && note.count < chunk.step)) return false;
    }
    return false;
  }

  private isAtCap(chunk: Chunk, page: number, { count, more }: PageNote): boolean {
    const { cap, gaps } = this.desk.habits;
    if (page < lastPageOf({ step: chunk.step, cap }) || count === 0) return false;
    if (chunk.plan.counted !== undefined && chunk.plan.counted <= cap && more === false)
      return chunk.plan.counted > page * chunk.step + count;
    return more === true || page * chunk.step + count >= cap || gaps > 0;
  }

  /** An earlier page with the same results: many engines answer a page past the end with the last one. */
  private twinOf(chunk: Chunk, page: number): number | undefined {
    const { pages } = chunk.plan;
    const twin = chunk.read.find((other) => other < page && pages[other]?.digest === pages[page]?.digest);
    if (twin !== undefined && pages[page]?.count) this.desk.habits.repeats = true;
    return twin;
  }

  private async readThrough(chunk: Chunk): Promise<Reading> {
    const { habits } = this.desk;
    const { pages } = chunk.plan;
    const digests = new Set<string>();
    const seen = new Set<string>();
    const goesOn = (page: number): boolean =>
      chunk.read.some((later) => later > page && pages[later]?.count && !digests.has(pages[later].digest));
    let gaps = false;

    for (let page = 0; ; page += 1) {
      const before = pages[page - 1];
      let note = await chunk.page(page);
      const promised = !before || before.more === true || (before.more === undefined && before.count >= chunk.step);
      if (note.count === 0 && (promised || goesOn(page))) note = await this.insist(chunk, page);

      const urls = chunk.urlsOn(page);
      const known = urls.filter((url) => seen.has(url)).length;
      const repeated =
        note.count > 0 &&
        (digests.has(note.digest) || (known === note.count && note.count <= 100 && note.more !== true));
      habits.repeats ||= repeated;
      digests.add(note.digest);
      if ((note.count === 0 && note.more !== true) || repeated) {
        if (!goesOn(page)) return { capped: false, abrupt: before && promised, gaps };
      }
      // An engine may promise more for ever.
      if (note.count === 0 && before?.count === 0 && !goesOn(page)) return { capped: false, abrupt: true, gaps };

      gaps ||= known > 0 || (before !== undefined && before.count < chunk.step);
      for (const url of urls) seen.add(url);
      const isLast = page >= lastPageOf({ step: chunk.step, cap: habits.cap });
      if (this.isAtCap(chunk, page, note) || (isLast && gaps && known === 0)) return CAPPED;
      if (seen.size >= habits.cap && chunk.plan.counted !== seen.size) return CAPPED;
      if (isLast || (note.more === false && !goesOn(page)))
        return { capped: false, abrupt: note.count >= chunk.step, gaps };
    }
  }

  /** An empty page where results were due is believed only when it comes again from an engine that is working. */
  private async insist(chunk: Chunk, page: number): Promise<PageNote> {
    const { habits } = this.desk;
    if (page > 0 || chunk.region.path.length > 0) await this.controls.check();
    let note = await chunk.ask(page);
    for (let tries = 0; habits.blinks && note.count === 0 && tries < 3; tries += 1) note = await chunk.ask(page);
    if (note.count > 0) {
      habits.blinks = true;
      habits.trouble ??= 'The engine gives empty answers now and then.';
    }
    return note;
  }

  /** Asks again for the pages that were short or that overlap others, and says whether that brought anything new. */
  private async mend(chunk: Chunk): Promise<boolean> {
    const { habits } = this.desk;
    const { pages } = chunk.plan;
    const last = chunk.read.findLast((page) => pages[page]?.count) ?? 0;
    const homes = new Map<string, number>();
    const doubtful = new Set(chunk.read.filter((page) => page < last && (pages[page]?.count ?? 0) < chunk.step));
    for (const page of chunk.read) {
      for (const url of this.twinOf(chunk, page) === undefined ? chunk.urlsOn(page) : []) {
        const home = homes.get(url) ?? page;
        homes.set(url, home);
        if (home !== page) doubtful.add(home).add(page);
      }
    }
    const before = chunk.size;
    for (const page of doubtful) {
      if (habits.gaps >= HABIT || this.desk.limits.cursors) break;
      const size = chunk.size;
      await chunk.ask(page);
      habits.gaps = chunk.size > size ? 0 : habits.gaps + 1;
    }
    if (chunk.size > before) habits.trouble ??= 'The engine leaves results out of its pages now and then.';
    return chunk.size > before;
  }
}
