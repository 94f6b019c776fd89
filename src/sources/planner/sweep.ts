import { Halt } from '../client/halt.js';
import type { Condition } from '../engine.js';
import type { Chunk } from './chunk.js';
import type { Controls } from './controls.js';
import { BrokenSplit, type Desk } from './desk.js';
import { Forecast, lastPageOf, type Expectation } from './forecast.js';
import { FEW, WAIT } from './library.js';
import { urlsOf } from './past.js';
import { Reader, layoutOf } from './reader.js';
import { isWorthRegrouping } from './regroup.js';
import { excluding, keyOf, nameOf, within, type Region } from './region.js';
import { MAX_SAMPLE, censusOf, corrected, membersOf, pooled, sideOf, thinned, type Sample } from './sample.js';
import { Scrutiny } from './scrutiny.js';
import { testFor } from './sketch.js';
import { isBlind, shareOf, type Split } from './splits.js';
import type { Splitter } from './splitter.js';

/** What a region turned out to hold: its size, and a fair sample of its URLs. */
interface Found {
  readonly size: number;
  readonly urls: readonly string[];
  /** Some of it could not be read. */
  readonly partial?: boolean;
}

const foundIn = (chunk: Chunk): Found => ({ size: chunk.size, urls: thinned([...chunk.ranks.keys()], MAX_SAMPLE) });

function joined(a: Found, b: Found): Found {
  const size = a.size + b.size;
  const part = (side: Found): readonly string[] =>
    thinned(side.urls, Math.ceil((MAX_SAMPLE * side.size) / (size || 1)));
  return { size, urls: [...part(a), ...part(b)], partial: a.partial || b.partial };
}

const expectedIn = ({ past, census, members }: Sample): readonly string[] =>
  past ? urlsOf(past) : census ? members.map(({ sketch }) => sketch.url) : [];

/** One pass over a topic, which splits each region in two until every part can be read to its end. */
export class Sweep {
  readonly scrutiny: Scrutiny;
  private readonly desk: Desk;
  private readonly controls: Controls;
  private readonly splitter: Splitter;
  private readonly reader: Reader;
  private readonly forecast: Forecast;
  /** The terms that are whole clauses, and have been read. */
  private readonly covered: Condition[] = [];
  private lastProgress: number;

  constructor(desk: Desk, controls: Controls, splitter: Splitter) {
    this.desk = desk;
    this.controls = controls;
    this.splitter = splitter;
    this.reader = new Reader(desk, controls);
    this.forecast = new Forecast(() => layoutOf(desk));
    this.scrutiny = new Scrutiny(desk, controls);
    this.lastProgress = desk.line.requests;
  }

  /** Reads one clause, and says whether all of it was read. */
  async clause(root: Region): Promise<boolean> {
    const { partial } = await this.region(root, censusOf(this.desk.past?.roots.get(keyOf(root))));
    const [only, ...others] = root.clause;
    if (!partial && only?.kind === 'term' && others.length === 0) this.covered.push(only);
    return !partial;
  }

  private async region(region: Region, guess: Sample): Promise<Found> {
    const { journal } = this.desk;
    let chunk = journal.find(region);
    const isSplit = journal.splitOf(region) !== undefined;
    const isRoot = region.path.length === 0;
    if (!chunk && (isRoot || (!isSplit && this.forecast.isWorthReading(guess)))) {
      this.checkProgress();
      await this.controls.checkIfDue();
      chunk = journal.open('search', region);
    }
    if (!chunk) return this.divide(region, guess, undefined);

    const expectation = this.forecast.expect(guess);
    const isWhole = chunk.plan.verdict ? chunk.plan.verdict === 'whole' : await this.read(chunk, guess, expectation);
    if (isWhole && isSplit) journal.discardWithin('the wider query was read to its end', region);
    const found = isWhole
      ? this.admit(chunk, guess)
      : await this.divide(region, await this.overflowed(chunk, guess), chunk);
    if (!isRoot) this.forecast.learn(guess, expectation, found.size);
    return found;
  }

  private async read(chunk: Chunk, guess: Sample, expectation?: Expectation): Promise<boolean> {
    const reading = await this.reader.read(chunk, expectation).catch((error: unknown) => {
      // A split word that the engine corrects is no reason to give up.
      const isRewritten = error instanceof Halt && error.fault === 'rewritten' && chunk.region.path.length > 0;
      throw isRewritten ? new BrokenSplit(chunk.region.path.length - 1, 'the engine rewrote it') : error;
    });
    if (expectation) await this.scrutiny.checkApart(chunk, reading);
    if (!reading.capped) await this.scrutiny.checkWhole(chunk, reading, expectedIn(guess));
    chunk.mark({ verdict: reading.capped ? 'capped' : 'whole' }, reading.capped ? 'over the cap' : undefined);
    return !reading.capped;
  }

  private admit(chunk: Chunk, guess: Sample): Found {
    this.scrutiny.admit(chunk, expectedIn(guess));
    if (chunk.size > 0) this.lastProgress = this.desk.line.requests;
    return foundIn(chunk);
  }

  private checkProgress(): void {
    const idle = this.desk.line.requests - this.lastProgress;
    if (this.desk.habits.cap < Infinity && idle > 60 + 3 * lastPageOf(layoutOf(this.desk))) {
      throw new Halt(`No query could be read to its end in ${idle} requests, however it was split.`);
    }
  }

  /** The guess at a region, corrected by the news that it overflows and by the results that it showed. */
  private async overflowed(chunk: Chunk, guess: Sample): Promise<Sample> {
    const sample = this.forecast.overflowed(guess, chunk.total);
    if (sample.census) return sample;
    const { members } = await this.withMembers(guess);
    const seen = await this.desk.library.sketches(
      foundIn(chunk).urls,
      members.length < 4 * FEW ? WAIT.properly : WAIT.briefly,
    );
    return { ...sample, members: pooled(members, membersOf(seen), Math.max(seen.length, members.length / 4)) };
  }

  /** Texts are read only for a region whose earlier splits are not followed. */
  private async withMembers(sample: Sample): Promise<Sample> {
    if (!sample.past) return sample;
    const sketches = await this.desk.library.sketches(thinned(urlsOf(sample.past), MAX_SAMPLE), WAIT.none);
    return { size: sample.size, doubt: 0, census: true, members: membersOf(sketches) };
  }

  private async divide(region: Region, guess: Sample, chunk: Chunk | undefined): Promise<Found> {
    const { journal, habits, limits } = this.desk;
    const rest = await this.uncovered(region, guess);
    if (rest) return this.region(rest.region, rest.guess);

    let sample = guess;
    let capped = chunk;
    let isReadOut = false;
    for (;;) {
      let condition = journal.splitOf(region) ?? (await this.earlierSplit(region, sample));
      if (!condition || nameOf(condition) !== (sample.past?.split && nameOf(sample.past.split)))
        sample = await this.withMembers(sample);
      const byDate = isReadOut || limits.dates === 'all' || region.path.some(({ kind }) => kind === 'since');
      const split = condition
        ? this.asSplit(condition, sample)
        : await this.splitter.choose(region, sample, this.forecast, byDate);
      if (!split) {
        if (capped && isReadOut) return { ...this.giveUp(capped), partial: true };
        // The whole of the chunk may yet hold a word to split by, and is all that can be had if it does not.
        capped ??= journal.open('search', region);
        if (await this.read(capped, sample)) return this.admit(capped, sample);
        sample = await this.overflowed(capped, { ...sample, census: false, members: [] });
        isReadOut = true;
        continue;
      }
      condition = split.condition;
      const before = this.desk.returned.size;
      try {
        const [included, excluded] = await this.halves(region, sample, split);
        const found = joined(included, excluded);
        if (condition.kind === 'since' && limits.dates !== 'all') return { ...found, partial: true };
        if (capped && !found.partial && !this.scrutiny.isCovered(capped)) {
          await this.controls.check();
          throw new BrokenSplit(region.path.length, 'results of the whole are in neither side');
        }
        this.splitter.worked(split, included.size / found.size);
        return found;
      } catch (error) {
        if (!(error instanceof BrokenSplit) || error.depth !== region.path.length) throw error;
        const problem = `The engine mishandled the split by "${condition.value}": ${error.message}.`;
        habits.trouble ??= problem;
        journal.discardWithin(error.message, region);
        // To read so much again would double the cost of an engine that may simply be failing.
        if (this.desk.returned.size - before > 2 * habits.cap) throw new Halt(problem);
        this.splitter.failed(condition);
      }
    }
  }

  /** A clause without the terms of earlier clauses, whose results are not worth paying for again. */
  private async uncovered(region: Region, guess: Sample): Promise<{ region: Region; guess: Sample } | undefined> {
    const term = this.covered[region.path.length];
    const isNarrowing = region.path.every(
      (condition, i) => condition.negated && condition.value === this.covered[i]?.value,
    );
    const made = this.desk.journal.splitOf(region);
    if (!term || !isNarrowing || region.path.length >= 3) return undefined;
    const side = excluding(term);
    const { past } = guess;
    const wasSo = past?.split && nameOf(past.split) === nameOf(term);
    const sample = wasSo ? censusOf(past.excluded) : await this.withMembers(guess);
    const share = shareOf(sample.members, testFor(side));
    const isWorthIt = wasSo || (!isBlind(sample.members) && share < 0.9);
    if (made ? nameOf(made) !== nameOf(term) : !(isWorthIt && (await this.splitter.accepts(region, term))))
      return undefined;
    return { region: within(region, side), guess: wasSo ? sample : sideOf(sample, share || 0.1, testFor(side)) };
  }

  /** The split of the earlier round, which keeps the queries the same, unless new ones would save requests. */
  private async earlierSplit(region: Region, sample: Sample): Promise<Condition | undefined> {
    const { past } = sample;
    if (!past?.split || (await isWorthRegrouping(past, this.forecast.partsOf(sample), this.desk.library)))
      return undefined;
    return (await this.splitter.accepts(region, past.split)) ? past.split : undefined;
  }

  private asSplit(condition: Condition, { members }: Sample): Split {
    const share = shareOf(members, testFor(condition));
    return share > 0 && share < 1
      ? { condition, share, alike: condition.kind === 'term' }
      : { condition, share: 0.5, blind: true };
  }

  private giveUp(chunk: Chunk): Found {
    chunk.mark({}, 'over the cap, and there is no way left to split it');
    this.lastProgress = this.desk.line.requests;
    return foundIn(chunk);
  }

  private async halves(
    region: Region,
    sample: Sample,
    { condition, share, blind, alike }: Split,
  ): Promise<[Found, Found]> {
    const other = excluding(condition);
    const { past, census } = sample;
    const first = past ? censusOf(past.included) : sideOf(sample, share, blind ? undefined : testFor(condition));
    let second = past ? censusOf(past.excluded) : sideOf(sample, 1 - share, blind ? undefined : testFor(other));
    const found = await this.region(within(region, condition), first);
    if (!census || (!past && blind)) {
      const mirror = alike ? await this.desk.library.sketches(found.urls, WAIT.briefly) : [];
      second = corrected(sample, first, second, found.size, mirror);
    }
    return [found, await this.region(within(region, other), second)];
  }
}
