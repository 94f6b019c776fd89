/** What one search has learnt of its engine that changes how it goes on. */
export class EngineHealth {
  private workingCap: number;
  private hasRepeated = false;
  private firstTrouble: string | undefined;

  constructor(declaredCap = Infinity) {
    this.workingCap = declaredCap;
  }

  /** The cap as declared, or a lower one if long lists cannot be trusted. */
  get cap(): number {
    return this.workingCap;
  }

  /** Whether it answers a page past the end with the last page. */
  get repeatsLastPage(): boolean {
    return this.hasRepeated;
  }

  /** The first sign that it is failing, and not only loose, in a sentence for people. */
  get trouble(): string | undefined {
    return this.firstTrouble;
  }

  noteTrouble(problem: string): void {
    this.firstTrouble ??= problem;
  }

  noteRepeatedPage(): void {
    this.hasRepeated = true;
  }

  lowerCap(cap: number): void {
    this.workingCap = Math.min(this.workingCap, cap);
  }
}
