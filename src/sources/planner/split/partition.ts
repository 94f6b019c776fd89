import { Halt } from '../../client/halt.js';
import type { Condition } from '../../engine.js';
import type { PlannerContext } from '../context.js';
import { thinned } from '../numbers.js';
import { urlsOf } from '../past.js';
import { ChunkReader, pagingOf } from '../read/chunk-reader.js';
import type { Chunk } from '../read/chunk.js';
import { lastPageOf, type Expectation } from '../read/route.js';
import { BrokenSplit, CannotSplit, excluding, isRoot, isSameSplit, keyOf, within, type Region } from '../region.js';
import { FEW_TEXTS, WAIT } from '../sketch-cache.js';
import { testFor, type Sketch } from '../sketch.js';
import { requireWorking } from '../verify/controls.js';
import { Forecast } from './forecast.js';
import type { Operators } from './operators.js';
import { MOST_MEMBERS, censusOf, corrected, isBlind, membersOf, pooled, shareOf, sideOf } from './sample.js';
import type { Sample } from './sample.js';
import { SplitChecks } from './split-checks.js';
import type { Split } from './splits.js';
import { Splitter } from './splitter.js';

/** The search stops when no chunk was read to its end in so many requests, and so many times the pages of one. */
const MOST_IDLE = { requests: 60, chunks: 3 } as const;
/** Earlier clauses are excluded from a later one up to this number, each if it leaves less than this share. */
const EXCLUSION = { mostClauses: 3, mostLeft: 0.9, leastLeft: 0.1 } as const;
/** The results that a region itself showed count for at least this share of those that only stand for it. */
const OWN_RESULTS_WEIGHT = 0.25;
/** A split that breaks after so many caps of results were read is not made again. */
const MOST_CAPS_READ_TWICE = 2;

/** What a region turned out to hold: its size, and a fair sample of its URLs. */
interface Found {
  readonly size: number;
  readonly urls: readonly string[];
  /** Some of it could not be read. */
  readonly partial?: boolean;
}

const foundIn = (chunk: Chunk): Found => ({ size: chunk.size, urls: thinned(chunk.urls, MOST_MEMBERS) });

function joined(a: Found, b: Found): Found {
  const size = a.size + b.size;
  const fairPartOf = (side: Found): readonly string[] =>
    thinned(side.urls, Math.ceil((MOST_MEMBERS * side.size) / (size || 1)));
  return { size, urls: [...fairPartOf(a), ...fairPartOf(b)], partial: a.partial || b.partial };
}

/** A split that was chosen before, as today's sample sees it. */
function splitBy(condition: Condition, { members }: Sample): Split {
  const share = shareOf(members, testFor(condition));
  if (share > 0 && share < 1) return { condition, share, alike: condition.kind === 'term' };
  return { condition, share: 0.5, blind: true };
}

/** One pass over a topic, which splits each region in two until every part can be read to its end. */
export class Partition {
  private readonly context: PlannerContext;
  private readonly checks: SplitChecks;
  private readonly operators: Operators;
  private readonly reader: ChunkReader;
  private readonly forecast: Forecast;
  private readonly splitter: Splitter;
  /** The terms that are whole clauses, and have been read. */
  private readonly termsRead: Condition[] = [];
  /** The request at which a chunk was last read to its end. */
  private lastProgress: number;

  constructor(context: PlannerContext, operators: Operators) {
    this.context = context;
    this.operators = operators;
    this.reader = new ChunkReader(context);
    this.forecast = new Forecast(() => pagingOf(context));
    this.splitter = new Splitter(context, operators, this.forecast);
    this.checks = new SplitChecks(context);
    this.lastProgress = context.client.requests;
  }

  /** Reads one clause, and says whether all of it was read. */
  async readClause(root: Region): Promise<boolean> {
    const { partial } = await this.readRegion(root, censusOf(this.context.past?.roots.get(keyOf(root))));
    const [only, ...others] = root.clause;
    if (!partial && only?.kind === 'term' && others.length === 0) this.termsRead.push(only);
    return !partial;
  }

  async readRegion(region: Region, guess: Sample): Promise<Found> {
    const { journal } = this.context;
    const chunk = this.chunkFor(region, guess);
    if (!chunk) return this.divide(region, guess);

    const expectation = this.forecast.expect(guess);
    if (!chunk.plan.verdict) await this.readChunk(chunk, expectation);
    if (chunk.isWhole && journal.splitOf(region)) journal.discardWithin('the wider query was read to its end', region);
    const found = chunk.isWhole
      ? this.accept(chunk)
      : await this.divide(region, await this.afterOverflow(chunk, guess), chunk);
    if (!isRoot(region)) this.forecast.learn(guess, expectation, found.size);
    return found;
  }

  /** There is none for a region that is better split unseen. A root is always asked, for its ranking. */
  private chunkFor(region: Region, guess: Sample): Chunk | undefined {
    const { journal } = this.context;
    const begun = journal.find(region);
    if (begun) return begun;
    if (!isRoot(region) && (journal.splitOf(region) || !this.forecast.isWorthReading(guess))) return undefined;
    this.requireProgress();
    return journal.open('search', region);
  }

  /** Gives a chunk its verdict. Without an expectation, it is read as far as the cap even if it overflows. */
  private async readChunk(chunk: Chunk, expectation?: Expectation): Promise<void> {
    const { path } = chunk.region;
    const verdict = await this.reader.read(chunk, expectation).catch((error: unknown) => {
      // A split word that the engine corrects is no reason to give up.
      const isRewritten = error instanceof Halt && error.fault === 'rewritten' && path.length > 0;
      throw isRewritten ? new BrokenSplit(path.length - 1, 'the engine rewrote it') : error;
    });
    if (expectation) this.checks.requireApart(chunk);
    if (expectation && verdict === 'capped') await this.checks.requireChanged(chunk);
    chunk.mark({ verdict }, verdict === 'capped' ? 'over the cap' : undefined);
  }

  private accept(chunk: Chunk): Found {
    this.checks.add(chunk);
    if (chunk.size > 0) this.lastProgress = this.context.client.requests;
    return foundIn(chunk);
  }

  private requireProgress(): void {
    const idle = this.context.client.requests - this.lastProgress;
    if (idle > MOST_IDLE.requests + MOST_IDLE.chunks * lastPageOf(pagingOf(this.context))) {
      throw new CannotSplit(`No query could be read to its end in ${idle} requests, however it was split.`);
    }
  }

  /** The guess at a region, corrected by the news that it overflows and by the results that it showed. */
  private async afterOverflow(chunk: Chunk, guess: Sample): Promise<Sample> {
    const sample = this.forecast.overflowed(guess, chunk.total);
    if (sample.census) return sample;
    const { members } = await this.withMembers(guess);
    const wait = members.length < 4 * FEW_TEXTS ? WAIT.long : WAIT.briefly;
    const seen = membersOf(await this.context.sketches.of(foundIn(chunk).urls, wait));
    const weight = Math.max(seen.length, members.length * OWN_RESULTS_WEIGHT);
    return { ...sample, members: pooled(members, seen, weight) };
  }

  /** A census with its texts. These are read only for a region whose earlier splits are not followed. */
  private async withMembers(sample: Sample): Promise<Sample> {
    if (!sample.past) return sample;
    const sketches = await this.context.sketches.of(thinned(urlsOf(sample.past), MOST_MEMBERS), WAIT.none);
    return { size: sample.size, doubt: 0, census: true, members: membersOf(sketches) };
  }

  /** Reads a region in parts. `capped` is its own chunk, if it was asked for and overflowed. */
  private async divide(region: Region, guess: Sample, capped?: Chunk): Promise<Found> {
    const { journal, limits } = this.context;
    const byDate = limits.dates === 'all' || region.path.some(({ kind }) => kind === 'since');
    const found =
      (await this.readWithoutEarlierClause(region, guess)) ?? (await this.readSplit(region, guess, { capped, byDate }));
    if (found) return found;

    // The whole of the chunk may yet hold a word to split by, and is all that can be had if it does not.
    const chunk = capped ?? journal.open('search', region);
    const sample = await this.withMembers(guess);
    await this.readChunk(chunk);
    if (chunk.isWhole) return this.accept(chunk);
    const fuller = await this.afterOverflow(chunk, { ...sample, census: false, members: [] });
    return (await this.readSplit(region, fuller, { capped: chunk, byDate: true })) ?? this.giveUp(chunk);
  }

  private giveUp(chunk: Chunk): Found {
    chunk.mark({}, 'over the cap, and there is no way left to split it');
    this.lastProgress = this.context.client.requests;
    return { ...foundIn(chunk), partial: true };
  }

  /** Tries splits until one holds. It finds nothing if none is left. */
  private async readSplit(
    region: Region,
    guess: Sample,
    { capped, byDate }: { capped: Chunk | undefined; byDate: boolean },
  ): Promise<Found | undefined> {
    const { journal } = this.context;
    for (;;) {
      const known = journal.splitOf(region) ?? (await this.splitter.earlierSplit(region, guess));
      const sample = isSameSplit(known, guess.past?.split) ? guess : await this.withMembers(guess);
      const split = known ? splitBy(known, sample) : await this.splitter.newSplit(region, sample, { byDate });
      if (!split) return undefined;
      const returnedBefore = journal.returned.size;
      try {
        return await this.readSides(region, sample, split, capped);
      } catch (error) {
        if (!(error instanceof BrokenSplit) || error.depth !== region.path.length) throw error;
        this.abandon(region, split, error, journal.returned.size - returnedBefore);
      }
    }
  }

  private abandon(region: Region, { condition }: Split, { message }: BrokenSplit, resultsRead: number): void {
    const { journal, health } = this.context;
    const problem = `The engine mishandled the split by "${condition.value}": ${message}.`;
    health.noteTrouble(problem);
    journal.discardWithin(message, region);
    // To read so much again would double the cost of an engine that may simply be failing.
    if (resultsRead > MOST_CAPS_READ_TWICE * health.cap) throw new CannotSplit(problem);
    this.operators.failed(condition);
  }

  private async readSides(region: Region, whole: Sample, split: Split, capped: Chunk | undefined): Promise<Found> {
    const { condition, share, blind, alike } = split;
    const { sketches, limits } = this.context;
    const { past, census } = whole;
    const testOf = (side: Condition): ((sketch: Sketch) => boolean) | undefined => (blind ? undefined : testFor(side));
    const first = past ? censusOf(past.included) : sideOf(whole, share, testOf(condition));
    let second = past ? censusOf(past.excluded) : sideOf(whole, 1 - share, testOf(excluding(condition)));

    const included = await this.readRegion(within(region, condition), first);
    if (!census || (!past && blind)) {
      const alikeDocuments = alike ? await sketches.of(included.urls, WAIT.briefly) : [];
      second = corrected({ whole, first, second }, included.size, alikeDocuments);
    }
    const found = joined(included, await this.readRegion(within(region, excluding(condition)), second));

    // A page without a date is on neither side.
    if (condition.kind === 'since' && limits.dates !== 'all') return { ...found, partial: true };
    if (capped && !found.partial && !this.checks.isCovered(capped)) {
      await requireWorking(this.context);
      throw new BrokenSplit(region.path.length, 'results of the whole are in neither side');
    }
    this.splitter.worked(split, included.size / found.size);
    return found;
  }

  /** For `a OR b`, asks for `b -a`, so that pages with both words are not paid for twice. */
  private async readWithoutEarlierClause(region: Region, guess: Sample): Promise<Found | undefined> {
    const earlier = this.nextTermRead(region);
    if (!earlier) return undefined;
    const side = excluding(earlier);
    const wasExcluded = isSameSplit(guess.past?.split, earlier);
    const sample = wasExcluded ? censusOf(guess.past?.excluded) : await this.withMembers(guess);
    const left = shareOf(sample.members, testFor(side));
    const savesRequests = wasExcluded || (!isBlind(sample.members) && left < EXCLUSION.mostLeft);

    const made = this.context.journal.splitOf(region);
    const shouldExclude = made
      ? isSameSplit(made, earlier)
      : savesRequests && (await this.operators.accepts(region, earlier));
    if (!shouldExclude) return undefined;
    const rest = wasExcluded ? sample : sideOf(sample, left || EXCLUSION.leastLeft, testFor(side));
    return this.readRegion(within(region, side), rest);
  }

  /** The next earlier clause to exclude, from a region that is so far narrowed only by such exclusions. */
  private nextTermRead({ path }: Region): Condition | undefined {
    const onlyExcludes = path.every((condition, i) => condition.negated && isSameSplit(condition, this.termsRead[i]));
    return onlyExcludes && path.length < EXCLUSION.mostClauses ? this.termsRead[path.length] : undefined;
  }
}
