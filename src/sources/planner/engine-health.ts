/** What one search has learnt of its engine that changes how it goes on. */
export class EngineHealth {
  private workingCap: number;
  private trialCap = Infinity;
  private hasRepeated = false;
  private firstTrouble: string | undefined;

  constructor(declaredCap = Infinity) {
    this.workingCap = declaredCap;
  }

  /** The cap as declared, or a lower one if long lists cannot be trusted. */
  get cap(): number {
    return Math.min(this.workingCap, this.trialCap);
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

  /** Lowers the cap for some work only, since nothing has shown that longer lists cannot be trusted. */
  async tryingCap(cap: number, work: () => Promise<void>): Promise<void> {
    this.trialCap = cap;
    try {
      await work();
    } finally {
      this.trialCap = Infinity;
    }
  }
}
