import { DAY } from '../../../system/duration.js';
import { addTo, entryOf } from '../../../system/maps.js';
import { criticalValue } from '../../inference/intervals.js';
import { SiteCount, isEnough, resample } from '../../inference/sites.js';
import type { Page } from '../../classify/pages.js';
import { isRead } from '../../../model/outcome.js';
import type { Study, Tally } from '../../study.js';
import { column } from '../../tables/table.js';
import { NO_TEXTS, Unsupported, measureTable, tooFewRounds, type Measured } from '../measure.js';
import { textsIn } from './page-texts.js';
import {
  fitWeibull,
  weibullMeanOf,
  weibullMode,
  weibullQuantile,
  type ChangeHistory,
  type Weibull,
  type WeibullFit,
} from './weibull.js';

const LEAST_PAGES = 10;
/** The fewest intervals with a change, and without one. */
const LEAST_OF_EACH = 5;

/** Rounds are never quite evenly spaced. Three figures let pages with much the same history be counted together. */
const rounded = (days: number): number => Number(days.toPrecision(3));

export const AT_BOUND = 'The fitted shape is at its limit, so these rounds do not decide how fast pages change.';

/** Times are in days. */
export interface ChangeRates extends WeibullFit {
  readonly pages: SiteCount;
  readonly intervals: number;
  readonly changes: number;
  /** The rate at which readable pages become inaccessible. */
  readonly deathRate: number;
  /** Distributions on the edge of the fit's 95% region. */
  plausible(): Weibull[];
}

/** Counts the times between a reading of a page and its next known outcome, and those that ended in its death. */
function deathRateTally(dates: readonly number[]): Tally<number> {
  let intervals = 0;
  let days = 0;
  let deaths = 0;
  return {
    add({ history }) {
      let readOn: number | undefined;
      for (const [t, date] of dates.entries()) {
        const { outcome = 'unknown' } = history[t] ?? {};
        if (outcome === 'unknown') continue;
        if (readOn !== undefined && date > readOn) {
          intervals += 1;
          days += date - readOn;
          if (outcome === 'inaccessible') deaths += 1;
        }
        readOn = isRead(outcome) ? date : undefined;
      }
    },
    result: () => (deaths > 0 ? (-Math.log1p(-deaths / intervals) * intervals) / days : 0),
  };
}

/**
 * How far the log-likelihood may fall within a 95% interval. For independent pages that is 1.92. It is larger by as
 * much as the share of revisits that found a change varies more among sites than chance explains (Rao and Scott 1981).
 */
function allowedDrop(changes: SiteCount, intervals: SiteCount): number {
  if (!isEnough(intervals)) return 1.92;
  const { value, variance, freedom } = resample((totalOf) => totalOf(changes) / totalOf(intervals));
  const designEffect = Math.max(1, (variance * intervals.total) / (value * (1 - value)));
  return (designEffect * criticalValue(freedom) ** 2) / 2;
}

/** The Weibull distribution of mean lifetimes that best explains in which intervals each page's text changed. */
export function changeRatesTally(study: Study): Tally<Measured<ChangeRates>> {
  const textsOf = textsIn(study);
  const dates = study.rounds.map(({ date }) => date / DAY);
  const deathRate = deathRateTally(dates);
  const histories = new Map<string, ChangeHistory & { pages: number }>();
  const pages = new SiteCount();
  const intervals = new SiteCount();
  const changes = new SiteCount();
  let watchedTwice = 0;
  const lengths = new Map<number, number>();

  function addChanges(page: Page): void {
    const texts = textsOf(page);
    const counts = new Map<number, number>();
    let unchanged = 0;
    let revisits = 0;
    texts.forEach(({ round, text }, i) => {
      const before = texts[i - 1];
      const days = before ? (dates[round] ?? 0) - (dates[before.round] ?? 0) : 0;
      if (days <= 0) return;
      revisits += 1;
      if (text === before?.text) return void (unchanged += days);
      const length = entryOf(lengths, days, () => rounded(days));
      addTo(counts, length);
      changes.add(page.site);
    });
    if (revisits === 0) return;
    pages.add(page.site);
    intervals.add(page.site, revisits);
    if (revisits > 1) watchedTwice += 1;
    const history = { changed: [...counts].sort(([a], [b]) => a - b), unchanged: rounded(unchanged), pages: 0 };
    entryOf(histories, `${history.unchanged} ${history.changed.join(' ')}`, () => history).pages += 1;
  }

  function whyUnsupported(): Unsupported | undefined {
    if (dates.length < 3) return tooFewRounds(3, study);
    if (pages.total === 0) return NO_TEXTS;
    if (watchedTwice < LEAST_PAGES)
      return new Unsupported(`This needs ${LEAST_PAGES} pages that were read three times.`);
    const found = `Of ${intervals.total} revisits, ${changes.total} found a change`;
    if (changes.total < LEAST_OF_EACH) return new Unsupported(`${found}: too few to tell how fast pages change.`);
    if (intervals.total - changes.total >= LEAST_OF_EACH) return undefined;
    return new Unsupported(`${found}: pages change faster than rounds can show.`);
  }

  function fitted(): ChangeRates {
    const fit = fitWeibull([...histories.values()]);
    let edge: Weibull[] | undefined;
    return {
      ...fit,
      pages,
      intervals: intervals.total,
      changes: changes.total,
      deathRate: deathRate.result(),
      plausible: () => (edge ??= fit.edge(allowedDrop(changes, intervals))),
    };
  }

  return {
    add(page) {
      // A page that came from a table has no text, and says nothing of change.
      if (page.cohort < 0 || !page.history.some((seen) => seen?.text !== undefined)) return;
      addChanges(page);
      deathRate.add(page);
    },
    result: () => whyUnsupported() ?? fitted(),
  };
}

export const changeRatesOf = (study: Study): Measured<ChangeRates> =>
  study.tally({ rates: changeRatesTally(study) }).rates;

export const weibull = measureTable({
  name: 'weibull',
  rowFor: "study: the distribution of its pages' mean times between changes",
  columns: [
    column('shape', 'number', 'From 0.1, where pages differ widely, to 10, where all change at about one rate.'),
    column('scaleDays', 'number', 'The scale.'),
    column('meanDays', 'number', 'The mean.'),
    column('medianDays', 'number', 'The median.'),
    column('modeDays', 'number', 'The mode.'),
    column('pages', 'integer', 'Pages that were read twice or more.'),
    column('intervals', 'integer', 'Intervals between two readings of a page.'),
    column('changes', 'integer', 'Those in which the text changed.'),
  ],
  rows(study) {
    const rates = changeRatesOf(study);
    if (rates instanceof Unsupported) return rates;
    const { shape, scale, pages, intervals, changes } = rates;
    const meanDays = weibullMeanOf(rates);
    const medianDays = weibullQuantile(rates, 0.5);
    const modeDays = weibullMode(rates);
    const note = rates.isAtBound ? AT_BOUND : null;
    return [{ shape, scaleDays: scale, meanDays, medianDays, modeDays, pages: pages.total, intervals, changes, note }];
  },
});
