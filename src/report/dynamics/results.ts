import { activityOf, tooCoarseFor, type ActivityRow } from '../../analysis/measures/dynamics/activity.js';
import { datedPagesOf, type Dated } from '../../analysis/measures/dynamics/ages.js';
import { birthsTally, type BirthRow } from '../../analysis/measures/dynamics/births.js';
import { changeRatesTally, type ChangeRates } from '../../analysis/measures/dynamics/change-rates.js';
import { lastLoadOf, supportedPlan, type CurrencyPlan } from '../../analysis/measures/dynamics/currency.js';
import type { Day, KindOfDay } from '../../analysis/measures/dynamics/days.js';
import { crawlDepthIn, depthsTally, type DepthRow } from '../../analysis/measures/dynamics/depths.js';
import { duplicatesTally } from '../../analysis/measures/dynamics/duplicates.js';
import { Unsupported, type Measured } from '../../analysis/measures/measure.js';
import { pageChangesOf, type PageChange } from '../../analysis/measures/dynamics/page-changes.js';
import type { FTest } from '../../analysis/measures/dynamics/rate-model.js';
import {
  goneIsGoneOf,
  resurrectionsTally,
  type GoneRow,
  type ResurrectionRow,
} from '../../analysis/measures/dynamics/reliability.js';
import { siteCoverageTally, type SiteCoverageRow } from '../../analysis/measures/dynamics/site-coverage.js';
import { contentDriftTally, type ContentDriftRow } from '../../analysis/measures/survival/content-drift.js';
import { tracesTally, type TraceCounts } from '../../analysis/measures/dynamics/traces.js';
import { turnoverOf, type TurnoverRow } from '../../analysis/measures/dynamics/turnover.js';
import { pageActivityOf, type PageActivity } from '../../analysis/measures/dynamics/updates.js';
import type { Study, Tally } from '../../analysis/study.js';
import { sum } from '../../system/sum.js';

/** Within these, reading the texts adds a second or two to a report, and so does parsing the changed pages again. */
const CHEAP = { observations: 20_000, versions: 4000, textBytes: 30e6, updates: 400 } as const;
const TARGETS = [1, 7, 30].map((graceDays) => ({ alpha: 0.95, graceDays }));

/** What takes more than the report's own scan. */
interface TextMeasures {
  readonly turnover: readonly TurnoverRow[];
  /** For each round, the matching pages that have another's text. */
  readonly duplicates: readonly number[];
  readonly changes: readonly PageChange[];
  readonly depths: readonly DepthRow[];
  readonly resurrections?: readonly ResurrectionRow[];
  readonly gone?: readonly GoneRow[];
  readonly dated?: readonly Dated[];
  readonly rates?: ChangeRates;
  /** For 95% currency, as far as the rounds support them. */
  readonly plans?: readonly CurrencyPlan[];
  readonly contentDrift?: readonly ContentDriftRow[];
}

/** What needs main content. */
interface Rhythm {
  readonly pageActivity?: PageActivity;
  readonly activity?: readonly ActivityRow[];
  /** The day with the most changes, with its model's curve. */
  readonly busiest?: Day & { readonly curve: readonly number[]; readonly tests: readonly FTest[] };
  readonly kinds?: readonly KindOfDay[];
}

/** Every number in the dynamics part. What the data cannot support, or what was left out for speed, is absent. */
export interface Dynamics extends Partial<TextMeasures>, Rhythm {
  readonly study: Study;
  readonly traces: TraceCounts;
  readonly births: readonly BirthRow[];
  readonly siteCoverage?: readonly SiteCoverageRow[];
  /** What was left out for speed. */
  readonly leftOut?: 'texts' | 'updates';
}

export const supported = <Result>(result: Measured<Result>): Result | undefined =>
  result instanceof Unsupported ? undefined : result;

function textMeasuresOf(study: Study): TextMeasures {
  const crawlDepthOf = crawlDepthIn(study);
  const tallied = study.tally({
    copies: duplicatesTally(),
    depths: depthsTally(crawlDepthOf),
    resurrections: resurrectionsTally(study, crawlDepthOf),
    rates: changeRatesTally(study),
    contentDrift: contentDriftTally(study),
  });
  const duplicates = study.rounds.map(() => 0);
  for (const { round } of tallied.copies) duplicates[round] = (duplicates[round] ?? 0) + 1;
  const rates = supported(tallied.rates);
  const load = rates && lastLoadOf(study);
  return {
    duplicates,
    depths: tallied.depths,
    resurrections: supported(tallied.resurrections),
    rates,
    plans: rates && TARGETS.flatMap((target) => supported(supportedPlan(study, rates, target, load)) ?? []),
    contentDrift: supported(tallied.contentDrift),
    turnover: turnoverOf(study),
    changes: [...pageChangesOf(study)],
    gone: supported(goneIsGoneOf(study)),
    dated: supported(datedPagesOf(study)),
  };
}

async function rhythmOf(study: Study): Promise<Rhythm> {
  const pageActivity = supported(await pageActivityOf(study));
  const activity = pageActivity && activityOf(study, pageActivity);
  if (!pageActivity || tooCoarseFor(study, 'hour')) return { pageActivity, activity };
  const { daysOf, fTestsOf, kindsOf } = await import('../../analysis/measures/dynamics/days.js');
  const { curveOf } = await import('../../analysis/measures/dynamics/rate-model.js');
  const days = supported(daysOf(study, pageActivity));
  if (!days) return { pageActivity, activity };
  const day = days.reduce((most, next) => (sum(next.rates) > sum(most.rates) ? next : most));
  const busiest = { ...day, curve: curveOf(day.coefficients), tests: fTestsOf(day) };
  return { pageActivity, activity, busiest, kinds: supported(kindsOf(days)) };
}

export function dynamicsTally(study: Study): Tally<Promise<Dynamics>> {
  const tallies = { traces: tracesTally(), births: birthsTally(study), siteCoverage: siteCoverageTally(study) };
  const all = Object.values(tallies);
  const size = { observations: 0, versions: 0, updates: 0 };
  return {
    add(page) {
      for (const tally of all) tally.add(page);
      size.observations += page.history.length;
      let last: number | undefined;
      for (const seen of page.cohort < 0 ? [] : page.history) {
        if (seen?.text === undefined || seen.text === last) continue;
        size.versions += 1;
        if (last !== undefined) size.updates += 1;
        last = seen.text;
      }
    },
    async result() {
      const traces = tallies.traces.result();
      const births = tallies.births.result();
      const scanned = {
        study,
        traces,
        births,
        siteCoverage: supported(tallies.siteCoverage.result()),
      };
      const { dynamics: isWanted = false } = study.view;
      const isSmall = size.observations <= CHEAP.observations && size.versions <= CHEAP.versions;
      if (!isWanted && !(isSmall && study.facts.textBytes() <= CHEAP.textBytes)) {
        return { ...scanned, leftOut: size.versions > 0 ? 'texts' : undefined };
      }
      const close = { ...scanned, ...textMeasuresOf(study) };
      return isWanted || size.updates <= CHEAP.updates
        ? { ...close, ...(await rhythmOf(study)) }
        : { ...close, leftOut: 'updates' };
    },
  };
}
