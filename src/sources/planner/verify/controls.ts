import { DAY } from '../../../system/duration.js';
import { Halt } from '../../client/halt.js';
import { BACKOFF } from '../../client/engine-client.js';
import { understands } from '../../client/spelling.js';
import type { Condition } from '../../engine.js';
import type { Chunk } from '../read/chunk.js';
import type { PlannerContext } from '../context.js';
import { Restart } from '../engine-health.js';
import { WAIT } from '../sketch-cache.js';
import { urlsOf } from '../past.js';
import { thinned } from '../numbers.js';

/** The requests that one control vouches for. */
const INTERVAL = 50;

/** A page that has been read, and so is known to hit. */
interface Anchor {
  readonly chunk: Chunk;
  readonly page: number;
}

const word = (value: string, negated = false): Condition => ({ kind: 'term', value, negated });

/** Repeats queries that are known to hit, since an absence is evidence only from an engine shown to be working. */
export class Controls {
  private readonly context: PlannerContext;
  /** The last request at which the engine was seen to work. */
  private vouched: number;

  constructor(context: PlannerContext) {
    this.context = context;
    this.vouched = context.journal.chunks.reduce(
      (last, { plan }) => (plan.vouches ? Math.max(last, plan.turn) : last),
      0,
    );
  }

  /** A chunk that returns what it did in the earlier round is as good as a control, and costs nothing. */
  witness(chunk: Chunk): void {
    chunk.mark({ vouches: true });
    this.vouched = Math.max(this.vouched, chunk.plan.turn);
  }

  async checkIfDue(): Promise<void> {
    if (this.context.client.requests - this.vouched >= INTERVAL) await this.check();
  }

  /** Returns if the engine is working. If not, all since the last control is discarded, and it is given time to recover. */
  async check(): Promise<void> {
    const anchor = this.deepAnchor() ?? this.capAnchor() ?? this.firstAnchor();
    const fault = await this.faultAt(anchor, 0);
    if (fault) await this.recover(anchor, fault, ({ plan }) => plan.turn > this.vouched);
  }

  /** The last controls. The earliest answers also show a change that came before the others were read. */
  async checkAll(): Promise<void> {
    const { searches } = this.context.journal;
    if (!this.deepAnchor() || searches.some(({ plan }) => plan.turn > this.vouched)) await this.check();
    const deep = this.deepAnchor();
    const capped = deep && this.capAnchor();
    const first = (deep ?? this.capAnchor()) && this.firstAnchor();
    for (const anchor of [capped, first]) {
      if (!anchor || (anchor.chunk === deep?.chunk && anchor.page === deep.page)) continue;
      const fault = await this.faultAt(anchor, 0);
      if (fault) await this.recover(anchor, fault, () => true);
    }
  }

  private async recover(anchor: Anchor | undefined, fault: string, doubted: (chunk: Chunk) => boolean): Promise<void> {
    const { journal, health, clock, signal } = this.context;
    const suspects = new Set(journal.searches.filter(doubted));
    const problem = `The engine failed a control: ${fault}.`;
    health.noteTrouble(problem);
    journal.discard('the next control failed', (chunk) => suspects.has(chunk));
    for (const [tries, pause] of BACKOFF.entries()) {
      await clock.sleep(pause, signal);
      if (!(await this.faultAt(anchor, tries + 1))) throw new Restart(problem);
    }
    throw new Halt(problem);
  }

  /** An index changes from day to day, so an answer of today is preferred. */
  private candidates(): Chunk[] {
    const all = this.context.journal.chunks.filter(({ purpose, size }) => purpose === 'search' && size > 0);
    const fresh = all.filter((chunk) => !this.isOld(chunk));
    return fresh.length > 0 ? fresh : all;
  }

  private isOld({ plan }: Chunk): boolean {
    return this.context.clock.now() - plan.at > DAY;
  }

  private firstAnchor(): Anchor | undefined {
    const chunk = this.candidates().find((candidate) => candidate.urlsOn(0).length > 0);
    return chunk && { chunk, page: 0 };
  }

  private capAnchor(): Anchor | undefined {
    const chunk = this.candidates().find(
      ({ plan, pagesRead }) => plan.verdict === 'capped' && pagesRead.some((page) => page > 0),
    );
    const page = chunk?.pagesRead.findLast((read) => chunk.urlsOn(read).length > 0);
    return chunk && page && !this.context.limits.cursors && chunk.plan.pages[page]?.count ? { chunk, page } : undefined;
  }

  /** A page deep in a large chunk shifts as soon as the engine loses any share of its results. */
  private deepAnchor(): Anchor | undefined {
    const whole = this.candidates().filter(({ plan, size, step }) => plan.verdict === 'whole' && size >= 3 * step);
    const trusted = whole.filter(({ plan }, i) => i === 0 || plan.turn <= this.vouched);
    const chunk = trusted.reduce<Chunk | undefined>(
      (best, next) => (best && best.size >= next.size ? best : next),
      undefined,
    );
    return chunk && !this.context.limits.cursors
      ? { chunk, page: Math.floor((chunk.size * 0.9) / chunk.step) - 1 }
      : undefined;
  }

  /** Asks once, and says what is wrong, if anything. */
  private async faultAt(anchor: Anchor | undefined, tries: number): Promise<string | undefined> {
    if (!anchor) return this.faultAtAnyWord(tries);
    const control = this.context.journal.open('control', anchor.chunk.region, anchor.chunk.step);
    const fault = await this.compare(anchor, control);
    this.close(control, fault);
    return fault;
  }

  private close(control: Chunk, fault: string | undefined): void {
    control.mark({ vouches: !fault }, fault ? `failed: ${fault}` : 'passed');
    if (!fault) this.vouched = control.plan.turn;
  }

  private async compare({ chunk, page }: Anchor, control: Chunk): Promise<string | undefined> {
    const { count, more } = await control.ask(page);
    if (count === 0) return 'a page that had results now has none';
    if (this.isOld(chunk)) return undefined;
    const shrunken = 'a query now has fewer results than it had';
    if ((control.plan.counted ?? Infinity) < 0.95 * (chunk.plan.counted ?? 0)) return shrunken;

    if (page === 0) {
      const lost = (): number => chunk.urlsOn(0).filter((url) => !control.ranks.has(url)).length;
      const allowed = Math.floor(chunk.urlsOn(0).length * 0.12);
      // A result that has only slipped to the next page is not lost.
      if (lost() > allowed && more !== false && this.context.health.cap > chunk.step) await control.ask(1);
      return lost() > allowed ? 'results that a query had are gone from it' : undefined;
    }
    if (count < 0.6 * (chunk.plan.pages[page]?.count ?? 0)) return shrunken;
    const shifts = [...control.ranks]
      .flatMap(([url, rank]) => (chunk.ranks.get(url) ?? NaN) / rank || [])
      .sort((a, b) => a - b);
    const shift = shifts[shifts.length >> 1] ?? 1;
    if (shift < 0.6) return 'it answers a later page with an earlier one';
    if (chunk.plan.verdict === 'capped') return undefined;
    if (shifts.length < control.size / 2) return 'a query now has other results than it had';
    return shift > 1.08 ? shrunken : undefined;
  }

  /** Where the topic has no results at all, any common word will do: one of the topic's documents, or of any English text. */
  private async faultAtAnyWord(tries: number): Promise<string | undefined> {
    const { journal, limits, sketches, past } = this.context;
    const known = [...(past?.roots.values() ?? [])].flatMap((root) => thinned(urlsOf(root), 3)).slice(0, 3);
    const own = (await sketches.of(known, WAIT.none)).flatMap((sketch) =>
      thinned([...sketch.words], 1).flatMap((hash) => sketches.wordOf(sketch, hash) ?? []),
    );
    const conditions = [...['information', 'the', ...own].map((value) => word(value)), word('topictrail', true)].filter(
      (it) => understands(limits, it),
    );
    const fault = 'it has no results for the topic, and none for common words';
    for (const condition of tries === 0 ? conditions : conditions.slice(0, 1)) {
      const control = journal.open('control', { clause: [], path: [condition] });
      const { count } = await control.ask(0);
      this.close(control, count > 0 ? undefined : fault);
      if (count > 0) return undefined;
    }
    return fault;
  }
}
