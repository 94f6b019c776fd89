import { DAY } from '../../../system/duration.js';
import type { Study, Tally } from '../../study.js';
import { column } from '../../tables/table.js';
import { NO_TEXTS, Unsupported, entryOf, measureTable, tooFewRounds, type Measured } from '../measure.js';
import { textsIn } from './page-texts.js';
import {
  fitWeibull,
  weibullMeanOf,
  weibullMode,
  weibullQuantile,
  type ChangeHistory,
  type WeibullFit,
} from './weibull.js';

const LEAST_PAGES = 10;
/** The fewest intervals with a change, and without one. */
const LEAST_OF_EACH = 5;

/** Rounds are never quite evenly spaced. Three figures let pages with much the same history be counted together. */
const rounded = (days: number): number => Number(days.toPrecision(3));

/** Times are in days. */
export interface ChangeRates extends WeibullFit {
  readonly pages: number;
  readonly intervals: number;
  readonly changes: number;
  /** The shortest time between two readings of a page. Of faster change the fit knows nothing. */
  readonly finest: number;
}

/** The Weibull distribution of mean lifetimes that best explains in which intervals each page's text changed. */
export function changeRatesTally(study: Study): Tally<Measured<ChangeRates>> {
  const textsOf = textsIn(study);
  const dates = study.rounds.map(({ date }) => date / DAY);
  const histories = new Map<string, ChangeHistory & { pages: number }>();
  const seen = { pages: 0, intervals: 0, changes: 0, finest: Infinity };
  let watchedTwice = 0;
  const lengths = new Map<number, number>();
  return {
    add(page) {
      const texts = page.cohort < 0 ? [] : textsOf(page);
      const counts = new Map<number, number>();
      let unchanged = 0;
      let intervals = 0;
      texts.forEach(({ round, text }, i) => {
        const before = texts[i - 1];
        const days = before ? (dates[round] ?? 0) - (dates[before.round] ?? 0) : 0;
        if (days <= 0) return;
        intervals += 1;
        seen.finest = Math.min(seen.finest, days);
        if (text === before?.text) return void (unchanged += days);
        const length = entryOf(lengths, days, () => rounded(days));
        counts.set(length, (counts.get(length) ?? 0) + 1);
        seen.changes += 1;
      });
      if (intervals === 0) return;
      seen.pages += 1;
      seen.intervals += intervals;
      if (intervals > 1) watchedTwice += 1;
      const history = { changed: [...counts].sort(([a], [b]) => a - b), unchanged: rounded(unchanged), pages: 0 };
      entryOf(histories, `${history.unchanged} ${history.changed.join(' ')}`, () => history).pages += 1;
    },
    result() {
      const { pages, intervals, changes } = seen;
      if (dates.length < 3) return tooFewRounds(3, study);
      if (pages === 0) return NO_TEXTS;
      if (watchedTwice < LEAST_PAGES)
        return new Unsupported(`This needs ${LEAST_PAGES} pages that were read three times.`);
      const found = `Of ${intervals} revisits, ${changes} found a change`;
      if (changes < LEAST_OF_EACH) return new Unsupported(`${found}: too few to tell how fast pages change.`);
      if (intervals - changes < LEAST_OF_EACH)
        return new Unsupported(`${found}: pages change faster than rounds can show.`);
      return { ...seen, ...fitWeibull([...histories.values()]) };
    },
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
    return [{ shape, scaleDays: scale, meanDays, medianDays, modeDays, pages, intervals, changes }];
  },
});
