// A page that a search did not return may still be in the engine. This folder finds out, and measures the engine.
//
//   absences.ts    Decides which absent pages are asked for, how often, and which are then known to be gone.
//   prober.ts      Sends those probes, with witnesses among them. phrases.ts and probe-queries.ts write them.
//   controls.ts    Tests that the engine is still working, so that an empty answer means something.
//   reach.ts       Estimates the share of the engine's matching pages that the search found.
//   behaviours.ts  Names the ways in which the engine was loose.

import { wilson, type Estimate } from '../../../model/estimate.js';
import type { AbsentPage, Measurement } from '../../../model/measurement.js';
import { hostOf } from '../../../model/url.js';
import { addTo } from '../../../system/maps.js';
import { sumOf } from '../../../system/sum.js';
import { understands } from '../../client/spelling.js';
import { Halt } from '../../client/halt.js';
import type { PlannerContext } from '../context.js';
import { ChunkReader, pagingOf } from '../read/chunk-reader.js';
import type { ProbeGroup } from '../read/chunk.js';
import { SAMPLE_SIZE, pagesVerifiedBy } from './costs.js';
import { site, within, type Region } from '../region.js';
import type { Control } from './controls.js';
import { PROBES_FAIL, type Prober } from './prober.js';
import type { ProbeResults } from './probe-results.js';
import { chanceOfAtMost, shuffled } from './statistics.js';

/** A sample speaks for all absent pages if it shows, at this risk of error, that under this share is still there. */
const RULE = { share: 0.02, risk: 0.05 } as const;
/**
 * Pages are asked for again until at most this share of those missed, or this much of one page, is likely to be there.
 */
const TOLERANCE = { share: 0.0025, shareIfSingle: 0.005, pages: 0.02 } as const;
const MOST_MISSES = 5;
const LAST_FEW = 5;
/** Probes are useless at an engine that has more than this share of its own results under other words. */
const MOST_UNFINDABLE = { share: 0.2, pages: 2 } as const;
/** The share of unfindable pages rests on a witness or two, and may be out by this many times itself. */
const UNFINDABLE_DOUBT = 3;

type Group = AbsentPage['before'];

/** What is left of the budget for probes, and whether a sample may stand for the rest. */
export interface AuditOptions {
  readonly requestsLeft: () => number;
  /** The engine shows no sign of being loose. */
  readonly seemsExact: boolean;
  readonly probesAll: boolean;
}

/** What probes have shown of some pages. */
export interface ProbeTally {
  readonly found: number;
  /** Those that were missed as often as was asked. */
  readonly missed: readonly string[];
  /** How many of those the engine is likely to have: missed by chance every time, or held under other words. */
  readonly missedByChance: number;
  readonly unfindable: number;
}

/**
 * For each page that is there, the chance of being missed n times is the rate of misses to the power n. So the pages
 * that were found tell how many were not. The last try also tells that by itself, and is believed if it says more.
 */
function tallyOf(urls: readonly string[], misses: number, results: ProbeResults): ProbeTally {
  const { missRate, unfindableWitnesses, witnessesTried } = results;
  const found = urls.map((url) => results.of(url)).filter(({ isFound }) => isFound);
  const foundLast = found.filter((result) => result.misses >= misses - 1).length;
  const odds = (chance: number): number => chance / (1 - chance);
  return {
    found: found.length,
    missed: urls.filter((url) => !results.of(url).isFound && results.of(url).misses >= misses),
    // Half a page is added, since to find none does not prove that none is there.
    missedByChance: Math.max((found.length + 0.5) * odds(missRate ** misses), foundLast * odds(missRate)),
    unfindable: found.length * odds(unfindableWitnesses.length / (witnessesTried + 1)),
  };
}

function isBeyondChance({ missed, missedByChance }: ProbeTally, { pagesPerRequest }: Prober): boolean {
  const share = pagesPerRequest === 1 ? TOLERANCE.shareIfSingle : TOLERANCE.share;
  return missed.length === 0 || missedByChance <= Math.max(TOLERANCE.pages, share * missed.length);
}

/** Asks again for the witnesses that were missed. These probes have witnesses too, which may be missed in turn. */
async function followUpWitnesses(prober: Prober): Promise<void> {
  for (let followed = 0; followed < prober.results.missedWitnesses.length;) {
    const { missedWitnesses } = prober.results;
    followed = missedWitnesses.length;
    await prober.probe(missedWitnesses, MOST_MISSES - 1, 'test');
  }
}

/** Asks for pages as often as the engine's rate of misses requires. Those that are `missed` are gone if `isSure`. */
export async function examine(
  urls: readonly string[],
  group: ProbeGroup,
  prober: Prober,
): Promise<ProbeTally & { isSure: boolean }> {
  let misses = 0;
  const isEnough = (): boolean => isBeyondChance(tallyOf(urls, misses, prober.results), prober);
  do {
    misses += 1;
    await prober.probe(urls, misses, group);
    // This may show a higher rate of misses, and so call for another try.
    if (isEnough()) await followUpWitnesses(prober);
  } while (misses < MOST_MISSES && !isEnough());

  // The last few of many that were found may be those that the engine ranks lowest, and so cuts from any shared answer.
  const { found, missed } = tallyOf(urls, misses, prober.results);
  if (prober.pagesPerRequest > 1 && missed.length <= Math.min(LAST_FEW, found)) {
    misses += 1;
    await prober.probe(missed, misses, group, { singly: true });
  }

  await followUpWitnesses(prober);
  const { unfindableWitnesses, witnessesTried } = prober.results;
  if (unfindableWitnesses.length > Math.max(MOST_UNFINDABLE.pages, MOST_UNFINDABLE.share * witnessesTried)) {
    prober.discard('probes do not work');
    throw new Halt(PROBES_FAIL);
  }
  const tally = tallyOf(urls, misses, prober.results);
  return { ...tally, isSure: isBeyondChance(tally, prober) && tally.unfindable <= RULE.share * tally.missed.length };
}

/** A loose engine finds the pages that a control lost when it is asked for them. One that does not has changed. */
export async function requireSameIndex({ lost, allowed }: Control, prober: Prober): Promise<void> {
  await prober.probe(lost, MOST_MISSES - 1, 'test');
  const gone = lost.filter((url) => !prober.results.of(url).isFound && prober.results.of(url).misses > 0);
  if (gone.length <= Math.max(1, allowed)) return;
  prober.discard('the engine has changed during the round');
  throw new Halt('The engine has lost pages that it returned earlier in this round.');
}

/** Without OR, the list of a site is the cheapest way to find its absent pages. It only finds: it proves no absence. */
export async function listSitesOf(
  absent: readonly string[],
  roots: readonly Region[],
  context: PlannerContext,
): Promise<void> {
  const { journal, health, limits } = context;
  const [root, ...otherRoots] = roots;
  if (!root || otherRoots.length > 0 || !understands(limits, site(''))) return;
  const reader = new ChunkReader(context);
  const returnedByHost = countByHost(journal.returned);
  for (const [host, count] of countByHost(absent)) {
    const size = count + (returnedByHost.get(host) ?? 0);
    const pages = Math.ceil(Math.min(size, health.cap) / pagingOf(context).step);
    if (pages > count + 1 || size > 2 * health.cap) continue;
    const chunk = journal.findOrOpen('probe', within(root, site(host)));
    await reader.readFirstPages(chunk, pages + 1);
    const strays = chunk.urls.filter(
      (url) => !hostOf(url).endsWith(host) && context.documents.outcome(url) === 'match',
    );
    if (strays.length > chunk.size / 2) return;
  }
}

export function countByHost(urls: Iterable<string>): Map<string, number> {
  const counts = new Map<string, number>();
  for (const url of urls) addTo(counts, hostOf(url));
  return counts;
}

/**
 * Verifies one group of absent pages. It takes them in random order, one sample after another, so that wherever it
 * must stop, the pages that were probed speak for those that were not.
 */
export class Audit {
  private readonly context: PlannerContext;
  private readonly prober: Prober;
  private readonly group: Group;
  private readonly pages: readonly string[];
  private readonly settled = new Set<string>();
  private readonly tallies: ProbeTally[] = [];
  private examined = 0;
  private isSettledBySample = false;

  constructor(absent: readonly AbsentPage[], group: Group, prober: Prober, context: PlannerContext) {
    const { journal } = context;
    this.context = context;
    this.prober = prober;
    this.group = group;
    // Pages that probes found before the search was resumed are no longer absent, but belong to the sample.
    const sought = journal.chunks.flatMap(({ plan: { probe } }) => (probe?.group === group ? probe.sought : []));
    const found = sought.filter((url) => prober.results.of(url).isFound);
    const stillAbsent = absent.filter(({ url, before }) => before === group && !journal.returned.has(url));
    this.pages = shuffled(new Set([...found, ...stillAbsent.map(({ url }) => url)]), journal.seed);
  }

  /** Whether it has dealt with every page, and was not cut short. */
  get isComplete(): boolean {
    return this.isSettledBySample || this.examined >= this.pages.length;
  }

  /** Whether it is complete, found nothing, and has no doubt about what it missed. */
  get isClean(): boolean {
    const isSettled = ({ found, missed }: ProbeTally): boolean =>
      found === 0 && missed.every((url) => this.settled.has(url));
    const probed = sumOf(this.tallies, ({ missed }) => missed.length);
    return this.isComplete && this.tallies.every(isSettled) && probed >= Math.floor(this.examined / 2);
  }

  async run(options: AuditOptions): Promise<void> {
    while (!this.isComplete) {
      const sample = this.nextSample(options.requestsLeft());
      if (sample.length === 0) return;
      const { isSure, ...tally } = await examine(sample, this.group, this.prober);
      this.examined += sample.length;
      this.tallies.push(tally);
      if (isSure) this.settle(tally.missed);
      if (this.speaksForAll(options)) {
        this.isSettledBySample = true;
        this.settle(this.pages.slice(this.examined));
      }
    }
  }

  /** Asks once for a few of the pages, which settles nothing, but may show that an engine is loose. */
  async spotCheck(requests: number): Promise<void> {
    await this.prober.probe(this.pages.slice(0, requests * this.prober.pagesPerRequest), 1, this.group);
  }

  /** `former` counts the group's pages together with those like them that were not absent. */
  measurement(former: number): Pick<Measurement, 'probes' | 'unknownGone' | 'forgottenInError'> {
    // A sample that was cut short counts as far as its pages were asked for once.
    const tallies = [...this.tallies, tallyOf(this.pages.slice(this.examined), 1, this.prober.results)].filter(
      ({ found, missed }) => found + missed.length > 0,
    );
    const found = sumOf(tallies, (tally) => tally.found);
    const probed = found + sumOf(tallies, ({ missed }) => missed.length);
    return {
      probes: {
        former,
        absent: this.pages.length,
        probed,
        found,
        gone: this.settled.size,
      },
      unknownGone: probed > 0 ? this.unknownGone(tallies, found, probed) : undefined,
      forgottenInError: this.isSettledBySample ? RULE.share : this.settledInError(),
    };
  }

  /** As many of the next pages as the budget can see through. Those already probed cost nothing. */
  private nextSample(requestsLeft: number): string[] {
    const sample = this.pages.slice(this.examined, this.examined + SAMPLE_SIZE);
    const paid = sample.findLastIndex((url) => this.prober.results.of(url).tries > 0) + 1;
    return sample.slice(0, paid + pagesVerifiedBy(requestsLeft, this.prober.pagesPerRequest));
  }

  private speaksForAll({ seemsExact, probesAll }: AuditOptions): boolean {
    const left = this.pages.length - this.examined;
    if (probesAll || left === 0 || (!seemsExact && left <= SAMPLE_SIZE)) return false;
    const found = sumOf(this.tallies, (tally) => tally.found);
    // An engine that is shown to have any one of its absent former results is asked for them all.
    if (found > 0 && this.group !== 'never') return false;
    return chanceOfAtMost(found, found + this.settled.size, RULE.share) <= RULE.risk;
  }

  private settle(urls: readonly string[]): void {
    for (const url of urls) this.settled.add(url);
    this.context.journal.settle(urls);
  }

  private settledInError(): number {
    const settled = this.tallies.filter(({ missed }) => missed.some((url) => this.settled.has(url)));
    return Math.min(1, atMost(sumOf(settled, stillThereIn)) / Math.max(1, this.settled.size));
  }

  /** The unknown pages are those that were missed without certainty, and those that were never asked for. */
  private unknownGone(tallies: readonly ProbeTally[], found: number, probed: number): Estimate {
    const unsure = tallies.filter(({ missed }) => missed.some((url) => !this.settled.has(url)));
    const missed = sumOf(unsure, (tally) => tally.missed.length);
    const stillThere = sumOf(unsure, stillThereIn);
    const unprobed = Math.max(this.pages.length - probed, missed > 0 ? 0 : 1);

    // The interval is for these very pages, so it allows for chance among them as well as in the sample.
    const goneShare = (probed - found - sumOf(tallies, stillThereIn)) / probed;
    const rest = wilson(Math.max(0, goneShare), 1 / (1 / probed + 1 / Math.max(1, unprobed)));
    // Those that other queries have returned since are no longer unknown, and none of them is gone.
    const { returned } = this.context.journal;
    const returnedSince = this.pages.filter((url) => returned.has(url) && !this.prober.results.of(url).isFound).length;
    const shareOf = (ofRest: number, there: number): number =>
      Math.min(1, (ofRest * unprobed + Math.max(0, missed - there)) / Math.max(1, unprobed + missed - returnedSince));
    const doubt = sumOf(unsure, ({ unfindable }) => unfindable);
    return {
      estimate: shareOf(rest.estimate, stillThere),
      low: shareOf(rest.low, atMost(stillThere) + UNFINDABLE_DOUBT * doubt),
      high: shareOf(rest.high, 0),
    };
  }
}

const stillThereIn = ({ missed, missedByChance, unfindable }: ProbeTally): number =>
  Math.min(missed.length, missedByChance + unfindable);

/** About the upper end of a 95% interval for a count of rare events. */
const atMost = (expected: number): number => expected + 2 * Math.sqrt(expected);
