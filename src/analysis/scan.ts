import type { Page } from './classify/pages.js';
import type { Study, Tally } from './study.js';

/** Starts a tally. A scan knows a tally by this function, so pass a named one and not a new closure each time. */
export type TallyMaker<Result = unknown> = (study: Study) => Tally<Result>;

const OBSERVATIONS_IN_A_TURN = 800;

/**
 * Gives pages to tallies some dozens at a time. A tally's counts then stay in the processor's cache, which takes a
 * quarter off the counting of a large study.
 */
class Feeder {
  private waiting: Page[] = [];

  constructor(private readonly tallies: readonly Tally<unknown>[]) {}

  add(page: Page): void {
    if (this.waiting.push(page) * page.history.length >= OBSERVATIONS_IN_A_TURN) this.flush();
  }

  flush(): void {
    for (const tally of this.tallies) for (const page of this.waiting) tally.add(page);
    this.waiting = [];
  }
}

/** One pass over a study's pages, shared by all that need one. A tally that several name is counted once. */
export class Scan {
  private readonly results = new Map<TallyMaker, unknown>();
  private readonly tallies = new Map<TallyMaker, Tally<unknown>>();

  constructor(
    readonly study: Study,
    needs: Iterable<TallyMaker>,
  ) {
    this.count(needs);
  }

  /** The same, with the digest of the facts, which then takes no pass of its own. */
  static async withDigest(study: Study, needs: Iterable<TallyMaker>): Promise<{ scan: Scan; digest: string }> {
    const scan = new Scan(study, []);
    const feeder = new Feeder(scan.start(needs));
    const digest = await study.pagesWithDigest((page) => feeder.add(page));
    feeder.flush();
    return { scan, digest };
  }

  /** A tally that was not among the needs takes another pass. */
  resultOf<Result>(maker: TallyMaker<Result>): Result {
    if (!this.tallies.has(maker)) this.count([maker]);
    if (!this.results.has(maker)) this.results.set(maker, this.tallies.get(maker)?.result());
    return this.results.get(maker) as Result;
  }

  private start(makers: Iterable<TallyMaker>): Tally<unknown>[] {
    return [...new Set(makers)].map((maker) => {
      const tally = maker(this.study);
      this.tallies.set(maker, tally);
      return tally;
    });
  }

  private count(makers: Iterable<TallyMaker>): void {
    const tallies = this.start(makers);
    if (tallies.length === 0) return;
    const feeder = new Feeder(tallies);
    for (const page of this.study.pages()) feeder.add(page);
    feeder.flush();
  }
}
