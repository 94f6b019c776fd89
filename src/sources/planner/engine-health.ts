/** After so many short pages in a row that stay short when asked for again, they are taken to be the engine's way. */
const MOST_SHORT_PAGES = 3;

/** Some chunks have been discarded. The search starts again from the journal, and so pays only for those. */
export class Restart extends Error {}

/** What one search has learnt of how its engine behaves. */
export class EngineHealth {
  private knownCap: number;
  private hasRepeated = false;
  private hasBeenEmpty = false;
  private shortPages = 0;
  private firstTrouble: string | undefined;

  constructor(declaredCap = Infinity) {
    this.knownCap = declaredCap;
  }

  /** The cap as declared, or a lower one that the engine turned out to have. */
  get cap(): number {
    return this.knownCap;
  }

  /** Whether it answers a page past the end with the last page. */
  get repeatsLastPage(): boolean {
    return this.hasRepeated;
  }

  /** Whether it has given an empty page that was not the end. */
  get givesEmptyPages(): boolean {
    return this.hasBeenEmpty;
  }

  /** Whether a page before the end has stayed short when asked for again. */
  get givesShortPages(): boolean {
    return this.shortPages > 0;
  }

  get alwaysGivesShortPages(): boolean {
    return this.shortPages >= MOST_SHORT_PAGES;
  }

  /** The first sign that it is misbehaving, in a sentence for people. */
  get trouble(): string | undefined {
    return this.firstTrouble;
  }

  noteTrouble(problem: string): void {
    this.firstTrouble ??= problem;
  }

  noteRepeatedPage(): void {
    this.hasRepeated = true;
  }

  noteEmptyPage(): void {
    this.hasBeenEmpty = true;
    this.noteTrouble('The engine gives empty answers now and then.');
  }

  noteShortPage({ stayedShort }: { stayedShort: boolean }): void {
    this.shortPages = stayedShort ? this.shortPages + 1 : 0;
  }

  lowerCap(cap: number): void {
    this.knownCap = Math.min(this.knownCap, cap);
  }
}
