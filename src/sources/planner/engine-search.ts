import type { AbsentPage, Behaviour, Measurement } from '../../model/measurement.js';
import { HOUR } from '../../system/duration.js';
import { Halt, budgetSpent } from '../client/halt.js';
import type { EngineSetup } from '../engine-setup.js';
import type { PlannerContext } from './context.js';
import { pagingOf } from './read/chunk-reader.js';
import type { Region } from './region.js';
import { until } from './spending.js';
import { rootAsAsked } from './split/clauses.js';
import { firstPass } from './split/first-pass.js';
import { FurtherPasses, firstFurtherPass } from './split/further-passes.js';
import { Operators } from './split/operators.js';
import { Audit, listSitesOf, requireSameIndex, type AuditOptions } from './verify/absences.js';
import { behavioursOf, countOmitted, matchesItsCounts } from './verify/behaviours.js';
import { requireWorking, type Control } from './verify/controls.js';
import { keptForProbes, keptForReach, largestBatch, pagesPerProbe, requestsToVerify } from './verify/costs.js';
import { PROBES_FAIL, Prober } from './verify/prober.js';
import { Reach } from './verify/reach.js';

/** With this share of the former results absent, it is cheaper to search for them than to probe for them. */
const HEAVY_LOSS = { sharedProbes: 0.65, singleProbes: 0.25 } as const;
/** An engine that was exact is in trouble if the first pass misses this share of its pages. */
const WORSENED = 0.05;
/** An engine that keeps under this share of so many former results is believed only when it does so again later. */
const COLLAPSE = { share: 0.25, fewest: 20, wait: HOUR } as const;
/** A further pass is made again, so many times in all, while it adds this share to what was found. */
const FURTHER = { mostTimes: 3, leastGain: 0.03 } as const;
/** A topic that could not be split is searched all the same, if the other ways reach this share of it. */
const REACH_WITHOUT_SPLITS = 0.9;
/**
 * An engine with fewer results than this has too few for its reach to be measured. Each absent page is probed anyway.
 */
const FEW_RESULTS = 10;
/** For pages that an engine never returned: the requests if it seems exact, and the fewest that are allowed if not. */
const NEVER_RETURNED = { spotCheck: 3, leastAllowed: 40 } as const;

/**
 * One engine's search in one round: it reads, measures its reach, goes on while that is short, and verifies absences.
 */
export class EngineSearch {
  private readonly context: PlannerContext;
  private readonly setup: EngineSetup;
  /** The query's clauses and, after the first pass, those that it has asked in their place. */
  private roots: readonly Region[];
  private readonly operators: Operators;
  /** Why the first pass could not read every region. */
  private splitProblem: string | undefined;
  private hasReadFirstPass = false;
  private isOutOfBudget = false;
  private control: Control | undefined;
  private reach: Reach | undefined;
  private prober: Promise<Prober | undefined> | undefined;
  private formerResults: Audit | undefined;
  private areAuditsClean = true;

  constructor(context: PlannerContext, setup: EngineSetup, roots: readonly Region[]) {
    this.context = context;
    this.setup = setup;
    this.roots = roots;
    this.operators = new Operators(context);
  }

  /** What has been measured so far, however the search has ended. */
  get measurement(): Measurement {
    const audit = this.formerResults?.measurement(this.context.documents.countFormerResults());
    return { reach: this.reach?.estimate(), behaviours: this.behaviours, ...audit };
  }

  /** Whether the engine has been shown to be exact, so that every absence is evidence. */
  get isExact(): boolean {
    const isReachShown = this.reach?.verdict === 'enough' || this.hasFewMatches();
    return this.seemsExact && this.areAuditsClean && (isReachShown || matchesItsCounts(this.context));
  }

  /** The first sign that the engine is failing, and not only as loose as it was before, in a sentence for people. */
  get trouble(): string | undefined {
    const { health, past } = this.context;
    if (health.trouble || !past?.wasExact || !this.isAllRead) return health.trouble;
    const hasWorsened = this.control?.lost.length || countOmitted(this.context) > WORSENED * past.urls.length;
    return hasWorsened ? 'The engine now leaves out many of its results, which it did not do before.' : undefined;
  }

  /** Finds the engine's pages, and verifies those that it had last time. Throws a `Halt` if it cannot finish. */
  async searchAndVerify(): Promise<void> {
    const { journal, documents } = this.context;
    if (journal.chunks.some(({ plan }) => plan.collapse)) journal.discard('it had lost nearly all its results');
    await this.keepingBudgetBack(async () => {
      this.splitProblem = await firstPass(this.roots, this.operators, this.context);
      this.hasReadFirstPass = true;
    });
    this.roots = this.roots.map((root) => rootAsAsked(root, this.context));

    const absent = await documents.absent();
    const control = await requireWorking(this.context);
    this.control = control;
    const hasBegunFurther = firstFurtherPass(this.context) !== undefined && !this.hasBegunProbes();
    const hasSearchedFurther = (hasBegunFurther || this.isLossHeavy()) && !this.isOutOfBudget;
    if (hasSearchedFurther) await this.searchFurther();
    this.requireNoCollapse();
    await this.verifyFormerResults(absent, control);
    if (!hasSearchedFurther && !this.isOutOfBudget) await this.searchFurther();
    await this.measureReach({ isFinal: true });

    const reach = this.reach?.estimate()?.estimate ?? 0;
    if (this.splitProblem && reach < REACH_WITHOUT_SPLITS) throw new Halt(this.splitProblem);
    this.conclude();
    if (this.isOutOfBudget) throw budgetSpent(this.setup.budget);
  }

  /** Verifies the absent pages that it had forgotten before, or that only other sources have found. */
  async verifyOtherPages(): Promise<void> {
    const { documents, client } = this.context;
    const wereClean = this.areAuditsClean;
    this.areAuditsClean = false;
    await documents.otherSearches();
    const absent = (await documents.absent()).filter(({ before }) => before !== 'returned');
    const prober = absent.length > 0 ? await this.testedProber() : undefined;
    if (!prober) {
      this.areAuditsClean = wereClean && (absent.length === 0 || matchesItsCounts(this.context));
      return;
    }
    const forgotten = new Audit(absent, 'forgotten', prober, this.context);
    await forgotten.run(this.auditOptions(() => client.left));
    const never = new Audit(absent, 'never', prober, this.context);
    if (this.seemsExact) await never.spotCheck(NEVER_RETURNED.spotCheck);
    this.areAuditsClean = wereClean && forgotten.isClean;
    if (this.isExact && !this.setup.probes) return;

    // These may be many times the engine's own pages, so they may cost only as much again as the search.
    const last = this.setup.probes
      ? Infinity
      : client.requests + Math.max(NEVER_RETURNED.leastAllowed, client.requests);
    await never.run(this.auditOptions(() => Math.min(client.left, last - client.requests)));
  }

  private get isAllRead(): boolean {
    return this.hasReadFirstPass && this.splitProblem === undefined;
  }

  private get behaviours(): Behaviour[] {
    const behaviours = new Set(behavioursOf(this.context, { isAllRead: this.isAllRead }));
    if (this.control?.lost.length) behaviours.add('omits-results');
    if (this.splitProblem) behaviours.add('cannot-split');
    return [...behaviours];
  }

  private get seemsExact(): boolean {
    return this.isAllRead && this.behaviours.length === 0;
  }

  private hasFewMatches(): boolean {
    const { journal, documents } = this.context;
    return [...journal.returned].filter((url) => documents.outcome(url) === 'match').length < FEW_RESULTS;
  }

  private absentFormerResults(): number {
    const { past, journal } = this.context;
    return past?.urls.filter((url) => !journal.returned.has(url)).length ?? 0;
  }

  private hasBegunProbes(): boolean {
    return this.context.journal.chunks.some(({ plan }) => plan.probe?.group === 'returned');
  }

  private isLossHeavy(): boolean {
    const { limits, past } = this.context;
    const share = limits.or ? HEAVY_LOSS.sharedProbes : HEAVY_LOSS.singleProbes;
    return this.absentFormerResults() > share * (past?.urls.length ?? 0);
  }

  /** To verify is worth more than the last chunk. What is kept back shrinks as the former results are found. */
  private async keepingBudgetBack(work: () => Promise<void>): Promise<void> {
    const { budget } = this.setup;
    const { client, limits } = this.context;
    const mustStop = (): boolean => {
      if (budget === Infinity) return false;
      const spare = client.left - keptForReach(budget);
      if (this.formerResults) return spare <= 0;
      const perProbe = pagesPerProbe(largestBatch(limits, pagingOf(this.context).step));
      return (
        spare <= keptForProbes(budget, perProbe) && spare <= requestsToVerify(this.absentFormerResults(), perProbe)
      );
    };
    if (!(await until(client, mustStop, work))) this.isOutOfBudget = true;
  }

  private async measureReach({ isFinal = false } = {}): Promise<Reach> {
    this.reach ??= await Reach.begin(this.context, this.roots);
    await this.reach.measure({ seemsExact: this.seemsExact, isFinal });
    return this.reach;
  }

  /** Goes on by other ways while the reach is short and requests still yield. A way that yields well is used again. */
  private async searchFurther(): Promise<void> {
    const { journal } = this.context;
    const reach = await this.measureReach();
    for (const pass of new FurtherPasses(this.context, this.roots, this.operators).inOrder(reach, this.behaviours)) {
      for (let times = 0; times < FURTHER.mostTimes; times += 1) {
        if (reach.verdict !== 'short' || this.isOutOfBudget) return;
        const before = journal.returned.size;
        await this.keepingBudgetBack(() => pass(reach));
        const gain = journal.returned.size / before - 1;
        if (!this.isOutOfBudget) await this.measureReach();
        if (gain < FURTHER.leastGain) break;
      }
    }
  }

  private requireNoCollapse(): void {
    const { journal, past, clock } = this.context;
    const earlier = past?.urls.length ?? 0;
    const kept = earlier - this.absentFormerResults();
    if (!this.isAllRead || earlier < COLLAPSE.fewest || kept >= earlier * COLLAPSE.share) return;
    if (this.isOutOfBudget || this.reach?.verdict === 'short') return;
    if (journal.chunks.some(({ plan }) => plan.collapse && clock.now() - plan.at >= COLLAPSE.wait)) return;
    journal.chunks.at(-1)?.mark({ concludes: true, collapse: true });
    throw new Halt(
      `The engine returned only ${kept} of the ${earlier} URLs that it returned before. ` +
        'If a retry an hour or more from now finds the same, or the next round does, that is believed.',
    );
  }

  private testedProber(): Promise<Prober | undefined> {
    const returned = this.context.journal.searches.flatMap((chunk) => chunk.returned);
    return (this.prober ??= Prober.tested(this.context, this.roots, new Set(returned)));
  }

  private auditOptions(requestsLeft: () => number): AuditOptions {
    return { requestsLeft, seemsExact: this.seemsExact, probesAll: this.setup.probes };
  }

  private async verifyFormerResults(absent: readonly AbsentPage[], control: Control): Promise<void> {
    const { journal, client, past } = this.context;
    const former = absent.filter(({ url, before }) => before === 'returned' && !journal.returned.has(url));
    const hasBegun = this.hasBegunProbes();
    if (former.length === 0 && !hasBegun) return;

    // The control has had one of the requests that were kept back.
    const kept = this.reach ? 0 : keptForReach(this.setup.budget) - 1;
    const requestsLeft = (): number => client.left - kept;
    const probe = async (): Promise<void> => {
      const prober = await this.testedProber();
      if (!prober) {
        // An engine that counts its results exactly, and showed them all, has said itself that these are gone.
        if (this.seemsExact && control.lost.length === 0 && matchesItsCounts(this.context)) return;
        throw new Halt(this.splitProblem ?? PROBES_FAIL);
      }
      await requireSameIndex(control, prober);
      const isLoose = !this.seemsExact || past?.wasExact === false;
      if (prober.pagesPerRequest === 1 && isLoose && !hasBegun && requestsLeft() > 2 * former.length) {
        await listSitesOf(
          former.map(({ url }) => url),
          this.roots,
          this.context,
        );
      }
      this.formerResults = new Audit(former, 'returned', prober, this.context);
      await this.formerResults.run(this.auditOptions(requestsLeft));
      this.isOutOfBudget ||= !this.formerResults.isComplete;
      this.areAuditsClean = this.formerResults.isClean;
    };
    if (!(await until(client, () => requestsLeft() <= 0, probe))) this.isOutOfBudget = true;
  }

  /** The next round starts from the splits of a search that is marked so. */
  private conclude(): void {
    this.context.journal.chunks.at(-1)?.mark({ concludes: true, loose: !this.seemsExact });
  }
}
