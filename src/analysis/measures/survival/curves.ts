// How long pages last. A round shows only that a page went at some time since its last match, so every measure here
// works on the ages at which rounds fell (age-scale.ts). This file gives survival curves (turnbull.ts), and
// half-life.ts their medians. loss-by-age.ts and content-drift.ts count what had become of pages at each age, and
// link-rot.ts counts dead links by other studies' rules.
import type { Interval } from '../../../model/estimate.js';
import { isLapse } from '../../../model/outcome.js';
import { entryOf, groupedBy } from '../../../system/maps.js';
import { shareInterval } from '../../inference/intervals.js';
import { SiteCount, isEnough, resampleAll, type Resampled, type TotalOf } from '../../inference/sites.js';
import type { Study, Tally } from '../../study.js';
import { column } from '../../tables/table.js';
import { Unsupported, measureTable, tooFewRounds, type Measured } from '../measure.js';
import { AgeScale, type Age } from './age-scale.js';
import { turnbull } from './turnbull.js';

/** The pages that first matched, last matched and then lapsed in the same rounds. */
export interface Life {
  readonly cohort: number;
  readonly lastMatch: number;
  readonly finalLapse: number | undefined;
  readonly pages: SiteCount;
}

export function livesTally({ rounds }: Study): Tally<Life[]> {
  const lives = new Map<number, Life>();
  const base = rounds.length;
  return {
    add({ cohort, history, site }) {
      if (cohort < 0) return;
      let lastMatch = history.length - 1;
      let finalLapse: number | undefined;
      for (; history[lastMatch]?.outcome !== 'match'; lastMatch -= 1) {
        if (isLapse(history[lastMatch]?.outcome)) finalLapse = lastMatch;
      }
      const key = (cohort * base + lastMatch) * base + (finalLapse ?? 0);
      entryOf(lives, key, () => ({ cohort, lastMatch, finalLapse, pages: new SiteCount() })).pages.add(site);
    },
    result: () => [...lives.values()],
  };
}

/** A curve at one age. */
export interface CurveStep {
  readonly age: Age;
  /** Pages that were followed to this age or beyond, and those that were followed no further, lapsed or not. */
  readonly atRisk: SiteCount;
  readonly events: number;
  readonly censored: number;
  readonly survival: number;
  /** None where it would rest on a handful of pages or sites. */
  readonly band: Interval | undefined;
}

export interface Curve {
  /** None for all cohorts together. */
  readonly cohort: string | null;
  readonly steps: readonly CurveStep[];
}

/** A `Lifespan` whose pages can be resampled. */
interface Span {
  readonly aliveAt: number;
  readonly goneBy: number | undefined;
  readonly pages: SiteCount;
}

function spansOf(lives: readonly Life[], scale: AgeScale): Span[] {
  const spans = new Map<string, Span>();
  for (const { cohort, lastMatch, finalLapse, pages } of lives) {
    const goneBy = finalLapse === undefined ? undefined : Math.max(1, scale.placeOf(cohort, finalLapse));
    // Where a match and a lapse fall at what counts as one age, the page went on the way to that age.
    const aliveAt = Math.min(scale.placeOf(cohort, lastMatch), (goneBy ?? Infinity) - 1);
    entryOf(spans, `${aliveAt} ${goneBy}`, () => ({ aliveAt, goneBy, pages: new SiteCount() })).pages.addAll(pages);
  }
  return [...spans.values()];
}

function estimated(spans: readonly Span[], { ages }: AgeScale, totalOf: TotalOf): number[] {
  const lifespans = spans.map((span) => ({ ...span, pages: totalOf(span.pages) }));
  return [...turnbull(lifespans, ages.length)];
}

/** The curves if every page that has been unknown since its last match went at once, and if all of them still live. */
function extremesOf(lives: readonly Life[], scale: AgeScale, lastRound: number): Record<keyof Interval, Resampled[]> {
  const isInDoubt = ({ lastMatch, finalLapse }: Life): boolean => finalLapse === undefined && lastMatch < lastRound;
  function resampledIf(assumed: (life: Life) => Life): Resampled[] {
    const spans = spansOf(
      lives.map((life) => (isInDoubt(life) ? assumed(life) : life)),
      scale,
    );
    return resampleAll((totalOf) => estimated(spans, scale, totalOf));
  }
  const low = resampledIf((life) => ({ ...life, finalLapse: life.lastMatch + 1 }));
  return { low, high: lives.some(isInDoubt) ? resampledIf((life) => ({ ...life, lastMatch: lastRound })) : low };
}

function stepsOf(lives: readonly Life[], scale: AgeScale, lastRound: number): CurveStep[] {
  const spans = spansOf(lives, scale);
  const curve = estimated(spans, scale, ({ total }) => total);
  const all = SiteCount.sum(spans.map(({ pages }) => pages));
  const extremes = isEnough(all) ? extremesOf(lives, scale, lastRound) : undefined;
  const pagesIf = (test: (span: Span) => boolean): SiteCount =>
    SiteCount.sum(spans.filter(test).map(({ pages }) => pages));

  function bandAt(place: number, atRisk: SiteCount): Interval | undefined {
    if (place === 0 || !extremes || !isEnough(atRisk)) return undefined;
    // Peto's effective size: so many pages, followed from the start, would leave this number at risk.
    const size = Math.min(all.total, atRisk.total / (curve[place - 1] ?? 1));
    const survival = curve[place] ?? 0;
    const { low } = shareInterval(extremes.low[place] as Resampled, size);
    const { high } = shareInterval(extremes.high[place] as Resampled, size);
    return { low: Math.min(low, survival), high: Math.max(high, survival) };
  }

  // Between the ages at which some page was last seen alive or first seen gone, the data do not decide the curve.
  const decided = new Set(spans.flatMap(({ aliveAt, goneBy }) => [aliveAt, goneBy]));
  return scale.ages.flatMap((age, place) => {
    const censored = pagesIf(({ aliveAt, goneBy }) => aliveAt === place && goneBy === undefined).total;
    if (place === 0 ? censored === 0 : !decided.has(place)) return [];
    const atRisk = pagesIf(({ aliveAt, goneBy = aliveAt }) => goneBy >= place);
    const events = pagesIf(({ goneBy }) => goneBy === place).total;
    return { age, atRisk, events, censored, survival: curve[place] ?? 0, band: bandAt(place, atRisk) };
  });
}

/**
 * The survival curve of all pages. The event is the final lapse, and a page with none is censored at its last match.
 */
export function curveOf(lives: readonly Life[], study: Study): Measured<Curve> {
  const { rounds } = study;
  if (rounds.length < 2) return tooFewRounds(2, study);
  const scale = new AgeScale(rounds);
  const isFollowed = ({ cohort, lastMatch, finalLapse = lastMatch }: Life): boolean =>
    scale.placeOf(cohort, finalLapse) > 0;
  if (!lives.some(isFollowed)) return new Unsupported('No page has a known outcome after its first match.');
  return { cohort: null, steps: stepsOf(lives, scale, rounds.length - 1) };
}

/** The curve of all pages, and then that of each cohort. */
export function curvesOf(lives: readonly Life[], study: Study): Measured<Curve[]> {
  const all = curveOf(lives, study);
  if (all instanceof Unsupported) return all;
  const { rounds } = study;
  const scale = new AgeScale(rounds);
  const cohorts = groupedBy(lives, ({ cohort }) => cohort);
  const each = rounds.slice(0, -1).flatMap(({ label }, t) => {
    const own = cohorts.get(t);
    return own ? { cohort: label, steps: stepsOf(own, scale, rounds.length - 1) } : [];
  });
  return [all, ...each];
}

export const COHORT = column(
  'cohort',
  'string',
  'The round in which these pages first matched. Empty for all together.',
);

export const survival = measureTable({
  name: 'survival',
  rowFor: "cohort and age: Turnbull's survival curve",
  columns: [
    COHORT,
    column('ageDays', 'number', "Days since the cohort's date."),
    column('atRisk', 'integer', 'Pages that were followed to this age.'),
    column('events', 'integer', 'Those whose final lapse was seen at this age.'),
    column('censored', 'integer', 'Those that matched at this age, and have no known outcome later.'),
    column('survival', 'number', 'The estimated share of pages that outlive this age.'),
    column('low', 'number', 'The lower edge of its 95% band. Empty where few pages or sites are at risk.'),
    column('high', 'number', 'The upper edge.'),
  ],
  rows(study) {
    const curves = curvesOf(study.tally({ lives: livesTally(study) }).lives, study);
    if (curves instanceof Unsupported) return curves;
    return curves.flatMap(({ cohort, steps }) =>
      steps.map(({ age, atRisk, band, ...step }) => ({
        cohort,
        ageDays: age.to,
        atRisk: atRisk.total,
        ...step,
        ...band,
      })),
    );
  },
});
