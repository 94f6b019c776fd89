import { createMatcher } from '../../../query/match.js';
import { Halt } from '../../client/halt.js';
import type { PlannerContext } from '../context.js';
import { pagingOf, promisesMore } from '../read/chunk-reader.js';
import type { Chunk, ProbeGroup } from '../read/chunk.js';
import type { Region } from '../region.js';
import { WAIT } from '../sketch-cache.js';
import { requireWorking } from './controls.js';
import { BATCH, largestBatch, pagesPerProbe } from './costs.js';
import { PhraseChooser } from './phrases.js';
import { ProbeQueries, type Target } from './probe-queries.js';
import { ProbeResults } from './probe-results.js';
import { shuffled } from './statistics.js';

/** The returned documents by which a phrase is judged to be a page's own. */
const SAMPLE = 300;
const MOST_WITNESSES = 600;
/** OR is obeyed if a probe finds this share of the pages that it asks for. It is tested at so many sizes. */
const OR_TEST = { share: 0.7, sizes: 3 } as const;
/** Probes of single pages work if so many find their page, within so many tries. */
const SINGLE_TEST = { found: 2, tries: 5 } as const;
/** Probes are given up when they miss this share of witnesses, or so many in a row. */
const UNRELIABLE = { missRate: 0.35, inARow: 5 } as const;
const PROBES_TO_A_WITNESS = 10;
/** A page is given up after so many tries that showed nothing either way. */
const MOST_UNCLEAR_TRIES = 3;
const MOST_PAGES = 2;
/** An answer has run into padding when its last so many results have none of the phrases. */
const PADDING_TAIL = 3;

export const PROBES_FAIL = 'The engine does not find even its own results when asked for them by their words.';

interface Probe {
  readonly root: Region;
  readonly sought: readonly Target[];
  readonly witnesses: readonly Target[];
}

const urlsOf = (targets: readonly Target[]): string[] => targets.map(({ url }) => url);

/**
 * Asks an engine for particular pages, by phrases of their own. Among them it asks for witnesses: pages that the
 * engine has just returned. These show that the engine is working, and how often a probe misses a page that is there.
 */
export class Prober {
  private readonly context: PlannerContext;
  private readonly queries: ProbeQueries;
  private readonly roots: readonly Region[];
  private readonly returned: readonly string[];
  private readonly witnessesByRoot = new Map<Region, string[]>();
  private readonly witnessTries = new Map<string, number>();
  private current: ProbeResults;
  private batchSize = 1;
  /** Probes that found nothing and had no witness. They count once a later one shows the engine to be working. */
  private unvouched: Chunk[] = [];
  private sinceWitness = 0;
  private failedInARow = 0;

  private constructor(
    context: PlannerContext,
    roots: readonly Region[],
    returned: readonly string[],
    phrases: PhraseChooser,
  ) {
    this.returned = returned;
    this.context = context;
    this.roots = roots;
    this.queries = new ProbeQueries(context, roots, phrases);
    this.current = new ProbeResults(context.journal.chunks);
  }

  /**
   * A prober that has been tested on pages that the engine has just `returned`. There is none if it cannot find them.
   */
  static async tested(
    context: PlannerContext,
    roots: readonly Region[],
    returned: Iterable<string>,
  ): Promise<Prober | undefined> {
    const { journal, sketches, documents } = context;
    const matching = [...returned].filter((url) => documents.outcome(url) === 'match');
    const drawn = shuffled(matching, `${journal.seed} ${journal.chunks.length}`).slice(0, MOST_WITNESSES);
    const prober = new Prober(
      context,
      roots,
      drawn,
      new PhraseChooser(await sketches.of(drawn.slice(0, SAMPLE), WAIT.none), documents),
    );
    const known = journal.chunks.findLast(({ plan }) => plan.batchSize && plan.verdict !== 'void')?.plan.batchSize;
    prober.batchSize = known ?? 1;
    const works = known !== undefined || (await prober.testOr()) || (await prober.testSingles());
    return works ? prober : undefined;
  }

  get results(): ProbeResults {
    return this.current;
  }

  /** The pages that one request asks for, beside its witness. */
  get pagesPerRequest(): number {
    return pagesPerProbe(this.batchSize);
  }

  /** Asks for each page until it is found, or has been missed so many times, or cannot be asked for. */
  async probe(urls: readonly string[], misses: number, group: ProbeGroup, { singly = false } = {}): Promise<void> {
    const isDue = (url: string): boolean => {
      const result = this.results.of(url);
      return !result.isFound && result.misses < misses && result.tries - result.misses < MOST_UNCLEAR_TRIES;
    };
    for (let hasAsked = true; hasAsked;) {
      hasAsked = false;
      for (const probe of this.probesFor(urls.filter(isDue), singly || this.batchSize === 1)) {
        hasAsked = true;
        await this.ask(probe, group);
        if (this.sinceWitness >= PROBES_TO_A_WITNESS) await this.vouch();
        if (await this.changesMethod()) break;
      }
      if (this.unvouched.length > 0) await this.vouch();
    }
  }

  /** Takes back the probes that a test picks, so that their pages are asked for again. */
  discard(reason: string, isDoubted: (chunk: Chunk) => boolean = () => true): void {
    const { chunks } = this.context.journal;
    const doubted = chunks.filter((chunk) => chunk.plan.probe && chunk.plan.verdict !== 'void' && isDoubted(chunk));
    for (const chunk of doubted) chunk.mark({ verdict: 'void' }, `discarded: ${reason}`);
    this.current = new ProbeResults(chunks);
    this.unvouched = [];
    this.failedInARow = 0;
  }

  private async testOr(): Promise<boolean> {
    let size = largestBatch(this.context.limits, pagingOf(this.context).step);
    const root = this.largestRoot();
    for (let tries = 0; root && tries < OR_TEST.sizes; tries += 1) {
      const witnesses = this.fitting(root, this.takeWitnesses(root, size, { alone: false }));
      if (witnesses.length < BATCH.fewest) break;
      const chunk = await this.ask({ root, sought: [], witnesses }, 'test');
      const found = witnesses.filter(({ url }) => chunk.ranks.has(url)).length;
      if (found >= witnesses.length * OR_TEST.share) return this.adopt(witnesses.length, chunk);
      this.discard('OR is not obeyed', (other) => other === chunk);
      // Some engines read only the first few alternatives.
      size = found;
    }
    return false;
  }

  private async testSingles(): Promise<boolean> {
    let found = 0;
    for (let tries = 0; tries < SINGLE_TEST.tries; tries += 1) {
      const chunk = await this.askForWitness();
      // An engine that has returned nothing readable can be vouched for only by a control.
      if (!chunk) return true;
      if (chunk.plan.vouched) found += 1;
      if (found === SINGLE_TEST.found) return this.adopt(1, chunk);
    }
    this.discard('probes do not work');
    return false;
  }

  private adopt(batchSize: number, test: Chunk): true {
    this.batchSize = batchSize;
    test.mark({ batchSize });
    return true;
  }

  /** Goes over to single probes if shared ones have stopped working, and ends the search if those have. */
  private async changesMethod(): Promise<boolean> {
    if (this.results.missRate <= UNRELIABLE.missRate && this.failedInARow < UNRELIABLE.inARow) return false;
    const wasShared = this.batchSize > 1;
    this.discard('they missed too many pages that the engine has');
    this.batchSize = 1;
    if (wasShared && (await this.testSingles())) return true;
    throw new Halt(PROBES_FAIL);
  }

  private async vouch(): Promise<void> {
    while (this.failedInARow < UNRELIABLE.inARow) {
      const chunk = await this.askForWitness();
      if (!chunk) await requireWorking(this.context);
      if (!chunk || chunk.plan.vouched) return this.acceptUnvouched();
    }
    await this.changesMethod();
  }

  private acceptUnvouched(): void {
    for (const chunk of this.unvouched.splice(0)) {
      chunk.mark({ vouched: true });
      this.results.add(chunk);
    }
    this.sinceWitness = 0;
  }

  private async askForWitness(): Promise<Chunk | undefined> {
    const root = this.largestRoot();
    const witnesses = root ? this.fitting(root, this.takeWitnesses(root, 1, { alone: true })) : [];
    return root && witnesses.length > 0 ? this.ask({ root, sought: [], witnesses }, 'test') : undefined;
  }

  private *probesFor(urls: readonly string[], alone: boolean): Iterable<Probe> {
    for (const root of this.roots) {
      const waiting: Target[] = [];
      for (const url of urls.filter((each) => this.queries.rootOf(each) === root)) {
        const target = this.queries.targetFor(url, this.results.of(url).tries, { alone });
        if (!target || !this.queries.regionFor(root, [target])) continue;
        // A phrase that other pages have too would fill a shared answer with them.
        if (alone || !target.phrase.isOwn) yield { root, sought: [target], witnesses: [] };
        else waiting.push(target);
        if (waiting.length >= this.pagesPerRequest) yield this.batchFrom(waiting, root);
      }
      while (waiting.length > 0) yield this.batchFrom(waiting, root);
    }
  }

  /** Takes as many of the waiting pages as fit in a query with a witness. */
  private batchFrom(waiting: Target[], root: Region): Probe {
    const others = new Set(urlsOf(waiting));
    const witnesses = this.takeWitnesses(root, 1, { alone: false }).filter(({ url }) => !others.has(url));
    const count = Math.min(
      this.pagesPerRequest,
      this.fitting(root, [...witnesses, ...waiting]).length - witnesses.length,
    );
    if (count > 0) return { root, sought: waiting.splice(0, count), witnesses };
    return { root, sought: waiting.splice(0, 1), witnesses: [] };
  }

  private fitting(root: Region, targets: readonly Target[]): readonly Target[] {
    const last = targets.findLastIndex((_, index) => this.queries.regionFor(root, targets.slice(0, index + 1)));
    return targets.slice(0, last + 1);
  }

  private largestRoot(): Region | undefined {
    return this.roots.toSorted((a, b) => this.witnessesOf(b).length - this.witnessesOf(a).length)[0];
  }

  /** The returned pages of a clause, in random order. */
  private witnessesOf(root: Region): string[] {
    const witnesses =
      this.witnessesByRoot.get(root) ?? this.returned.filter((url) => this.queries.rootOf(url) === root);
    this.witnessesByRoot.set(root, witnesses);
    return witnesses;
  }

  /** Each goes to the back of the queue, and is asked for by another phrase if its turn comes again. */
  private takeWitnesses(root: Region, count: number, { alone }: { alone: boolean }): Target[] {
    const queue = this.witnessesOf(root);
    const taken: Target[] = [];
    let looked = 0;
    for (const url of queue.slice(0, SAMPLE)) {
      if (taken.length >= count) break;
      looked += 1;
      const tries = this.witnessTries.get(url) ?? 0;
      const target = this.queries.targetFor(url, tries, { alone });
      this.witnessTries.set(url, tries + 1);
      if (target && (alone || target.phrase.isOwn)) taken.push(target);
    }
    queue.push(...queue.splice(0, looked));
    return taken;
  }

  private async ask({ root, sought, witnesses }: Probe, group: ProbeGroup): Promise<Chunk> {
    const { journal } = this.context;
    // A witness has no fixed place, or an engine that reads only some alternatives would go unnoticed.
    const targets = new Map([...sought, ...witnesses].map((target) => [target.url, target]));
    const ordered = shuffled(targets.keys(), `${journal.chunks.length}`).flatMap((url) => targets.get(url) ?? []);
    const probe = { group, sought: urlsOf(sought), witnesses: urlsOf(witnesses) };
    const chunk = journal.open('probe', this.queries.regionFor(root, ordered) ?? root, { probe });

    const isWhole = await this.readToEnd(chunk, ordered);
    const found = ordered.filter(({ url }) => chunk.ranks.has(url)).length;
    chunk.mark({ verdict: isWhole ? 'whole' : 'capped', vouched: found > 0 }, `found ${found} of ${ordered.length}`);

    const hasWitness = witnesses.length > 0;
    if (found > 0 || hasWitness) this.results.add(chunk);
    else this.unvouched.push(chunk);
    if (hasWitness) this.failedInARow = found > 0 ? 0 : this.failedInARow + 1;
    if (hasWitness && found > 0) this.acceptUnvouched();
    else this.sinceWitness += 1;
    return chunk;
  }

  /** Whether the answer was read as far as any of the pages could stand in it. */
  private async readToEnd(chunk: Chunk, targets: readonly Target[]): Promise<boolean> {
    const { sketches } = this.context;
    const phrases = targets.map(({ phrase }) => ({ kind: 'term', value: phrase.text }) as const);
    const matcher = createMatcher({ kind: 'or', operands: phrases });
    const hasPhrase = (url: string): boolean => matcher.found(sketches.allKnownOf(url)).length > 0;
    for (let page = 0; page < MOST_PAGES; page += 1) {
      const note = await chunk.ask(page);
      if (chunk.plan.partial) return false;
      const isRepeat = note.digest === chunk.plan.pages[page - 1]?.digest;
      if (isRepeat || !promisesMore(note, pagingOf(this.context).step)) return true;
      if (targets.every(({ url }) => chunk.ranks.has(url))) return true;
      if (note.count > 0 && !chunk.urlsOn(page).slice(-PADDING_TAIL).some(hasPhrase)) return true;
    }
    return false;
  }
}
