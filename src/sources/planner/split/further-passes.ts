import type { Behaviour } from '../../../model/measurement.js';
import { hostOf } from '../../../model/url.js';
import { fits, understands } from '../../client/spelling.js';
import type { PlannerContext } from '../context.js';
import { thinned } from '../numbers.js';
import { ChunkReader, pagingOf } from '../read/chunk-reader.js';
import { BrokenSplit, CannotSplit, conditionsOf, site, within, type Region } from '../region.js';
import { WAIT } from '../sketch-cache.js';
import { until, yieldIsOver } from '../spending.js';
import { countByHost } from '../verify/absences.js';
import type { Reach } from '../verify/reach.js';
import { WordCounts } from '../word-counts.js';
import { regionWithWord } from './included-words.js';
import type { Operators } from './operators.js';
import { Partition } from './partition.js';
import { membersOf, type Sample } from './sample.js';

/** If a list that seemed whole gave less reach than this, it was most likely cut, and shorter ones are tried first. */
const POOR_REACH = 0.5;
/** Each new partition keeps its lists within this share of the longest that the one before it read. */
const SHORTER = 0.6;
/** So many new hosts are tried before the pass is given up, since a large one may have been found whole already. */
const FEWEST_HOSTS = 3;
/** The documents that stand for a region. */
const MOST_DOCUMENTS = 1000;
/** The variance of the logarithm of a size that rests on the estimate of reach. */
const DOUBT = { clause: 0.03, site: 0.1 } as const;
/** Words are drawn from the last so many pages found, and should give between half a page and this share of the cap. */
const WORDS = { latestPages: 60, shareOfCap: 0.5, mostResults: 200 } as const;
/** Added to a word's count before it is divided by, so that a word is not preferred merely for being rare. */
const SMOOTHING = 5;

export type FurtherPass = (reach: Reach) => Promise<void>;

const partitionName = (number: number): string => `partition ${number}`;

/** The name of the further pass with which this round began, if it has made one. */
export const firstFurtherPass = ({ journal }: PlannerContext): string | undefined =>
  journal.chunks.find(({ region }) => region.pass !== undefined)?.region.pass;

/** A split that fails ends its pass, and leaves the others to be tried. */
function endIfSplitFailed(error: unknown): void {
  if (!(error instanceof BrokenSplit || error instanceof CannotSplit)) throw error;
}

/** Other ways to ask for a topic, for the pages that the first pass did not bring. Each goes on while it yields. */
export class FurtherPasses {
  private readonly context: PlannerContext;
  private readonly roots: readonly Region[];
  private readonly operators: Operators;
  private partitions = 0;
  private siteListings = 0;
  private readonly listedHosts = new Set<string>();

  constructor(context: PlannerContext, roots: readonly Region[], operators: Operators) {
    this.context = context;
    this.roots = roots;
    this.operators = operators;
  }

  /** The likeliest to help comes first. A search that resumes keeps the order that it began with. */
  inOrder(reach: Reach, behaviours: readonly Behaviour[]): FurtherPass[] {
    const bySite: FurtherPass = (now) => this.bySite(now);
    const inShorterLists: FurtherPass = (now) => this.whileItYields(now, () => this.inShorterLists(now));
    const byIncludedWords: FurtherPass = (now) => this.whileItYields(now, () => this.byIncludedWords(now));
    const begun = firstFurtherPass(this.context);
    const hasUnsplitClause = this.roots.some((root) => !this.context.journal.splitOf(root));
    const areListsCut = begun
      ? begun === partitionName(1)
      : hasUnsplitClause && 1 / reach.growth < POOR_REACH && !behaviours.includes('limits-hosts');
    const passes = areListsCut ? [inShorterLists, bySite] : [bySite, inShorterLists];
    return [...passes, byIncludedWords].map((pass) => (now) => pass(now).catch(endIfSplitFailed));
  }

  private async whileItYields({ pagesWanted }: Reach, work: () => Promise<void>): Promise<void> {
    await until(this.context.client, yieldIsOver(this.context, pagesWanted), work);
  }

  /**
   * The largest hosts first, and new ones before those listed earlier. Their lists are short and exclude nothing, and
   * no host is limited in its own list.
   */
  private async bySite(reach: Reach): Promise<void> {
    const { client, journal, limits, health } = this.context;
    if (!understands(limits, site(''))) return;
    const { growth } = reach;
    this.siteListings += 1;
    const pass = `sites ${this.siteListings}`;
    const sites = this.roots.flatMap((root) => {
      const urls = [...journal.resultsOf(root)].filter((url) => this.context.documents.outcome(url) !== 'no-match');
      return [...countByHost(urls)].map(([host, count]) => ({ root, urls, host, size: count * growth }));
    });
    const wasListed = ({ host }: { host: string }): number => Number(this.listedHosts.has(host));
    sites.sort((a, b) => wasListed(a) - wasListed(b) || b.size - a.size);

    const isOver = yieldIsOver(this.context, reach.pagesWanted);
    for (const [place, { root, urls, host, size }] of sites.entries()) {
      const mustBeTried = place < FEWEST_HOSTS && !this.listedHosts.has(host);
      const isPassOver = (): boolean => isOver() && !mustBeTried;
      if (isPassOver()) return;
      const region = within({ ...root, pass }, site(host));
      if (!fits(limits, conditionsOf(region))) continue;
      this.listedHosts.add(host);
      const known = size > health.cap / 2 ? urls.filter((url) => hostOf(url) === host) : [];
      const guess = await this.guess(size, DOUBT.site, known);
      const isHostOver = yieldIsOver(this.context, Infinity);
      await until(
        client,
        () => isPassOver() || isHostOver(),
        () => new Partition(this.context, this.operators).readRegion(region, guess),
      );
    }
  }

  /**
   * The topic split again, by other words and into shorter lists, for an engine that cuts long ones or loses at random.
   */
  private async inShorterLists(reach: Reach): Promise<void> {
    const { journal, health } = this.context;
    const { step } = pagingOf(this.context);
    this.partitions += 1;
    const pass = partitionName(this.partitions);
    const first = journal.searches.filter(({ region, isWhole }) => isWhole && region.pass === undefined);
    const longest = first.reduce((most, { size }) => Math.max(most, size), 0);
    if (longest < step) return;
    const cap = step * Math.max(1, Math.floor((longest * SHORTER ** this.partitions) / step));
    // The same query would lose the same results.
    for (const { region } of journal.searches)
      if (region.pass !== pass) region.path.forEach((it) => this.operators.ban(it));

    const partition = new Partition(this.context, this.operators);
    await health.tryingCap(cap, async () => {
      for (const root of this.roots) {
        const urls = [...journal.resultsOf(root)];
        const size = urls.length * reach.growth;
        await partition.readRegion({ ...root, pass }, await this.guess(size, DOUBT.clause, urls));
      }
    });
  }

  /**
   * One word at a time, with no minus. The pages found last are most like those still missing, so theirs are chosen.
   */
  private async byIncludedWords(reach: Reach): Promise<void> {
    const { journal, sketches, health } = this.context;
    const { step } = pagingOf(this.context);
    const reader = new ChunkReader(this.context);
    const found = (): string[] => [...new Set(journal.searches.flatMap(({ returned }) => returned))];
    const { size } = reach;
    const all = new WordCounts(await sketches.of(thinned(found(), MOST_DOCUMENTS), WAIT.none));
    const resultsFor = (hash: number): number => ((all.of(hash) + 1) * size) / all.sample.length;
    const most = Math.max(step, Math.min(WORDS.mostResults, health.cap * WORDS.shareOfCap));
    for (let turn = 0; ; turn += 1) {
      const latest = new WordCounts(await sketches.of(found().slice(-WORDS.latestPages), WAIT.briefly));
      const promiseOf = (hash: number): number => latest.of(hash) / (all.of(hash) + SMOOTHING);
      const words = latest
        .between(2, Infinity)
        .filter((hash) => resultsFor(hash) >= step / 2 && resultsFor(hash) <= most)
        .sort((a, b) => promiseOf(b) - promiseOf(a));
      const root = this.roots[turn % this.roots.length];
      const region = root && regionWithWord({ ...root, pass: 'words' }, words, latest.sample, this.context);
      if (!region) return;
      const chunk = journal.open('search', region);
      chunk.mark({ verdict: (await reader.readFirstPages(chunk, Math.ceil((2 * most) / step))) ? 'whole' : 'capped' });
    }
  }

  private async guess(size: number, doubt: number, urls: readonly string[]): Promise<Sample> {
    return {
      size,
      doubt,
      members: membersOf(await this.context.sketches.of(thinned(urls, MOST_DOCUMENTS), WAIT.none)),
    };
  }
}
