import { entryOf } from '../../../system/maps.js';
import { DAY, MINUTE } from '../../../system/duration.js';
import type { Attempt } from '../../../model/facts.js';
import type { Study } from '../../study.js';
import { PAGE_URL, ROUND, column, datetime } from '../../tables/table.js';
import { WEEKDAYS, localTime } from './calendar.js';
import { Unsupported, measureTable, type Measured } from '../measure.js';
import { attemptsAt, textsIn } from './page-texts.js';

const BIRTH_OF_THE_WEB = Date.UTC(1990, 11, 1);
/** A page that is made for each request is stamped with the time of the request. */
const JUST_NOW = MINUTE;

function stampOf({ lastModified = '', at }: Attempt): number | undefined {
  // HTTP's dates are in GMT, but its oldest form does not say so.
  const stamp = Date.parse(
    /^\w{3} \w{3} [ \d]\d [\d:]{8} \d{4}$/.test(lastModified) ? `${lastModified} GMT` : lastModified,
  );
  return stamp > BIRTH_OF_THE_WEB && stamp < at - JUST_NOW ? stamp : undefined;
}

/** When a page's versions were made, by their Last-Modified headers. */
export interface Dated {
  readonly url: string;
  /** For each version, the first believable stamp that came with its text. */
  readonly stamps: readonly (number | undefined)[];
  /** The round and the time at which it was last read. */
  readonly round: string;
  readonly at: number;
}

/**
 * Each page with a cohort and a stamp. A new stamp on the same text is no change (Brewington and Cybenko 2000, section
 * 2).
 */
export function datedPagesOf(study: Study): Measured<Dated[]> {
  const textsOf = textsIn(study);
  const pages: Dated[] = [];
  for (const page of study.pages()) {
    const texts = page.cohort < 0 ? [] : textsOf(page);
    const attemptIn = attemptsAt(study, page);
    const stamps: (number | undefined)[] = [];
    let round = '';
    let at = NaN;
    for (const [i, pageText] of texts.entries()) {
      const attempt = attemptIn(pageText.round);
      if (pageText.text !== texts[i - 1]?.text) stamps.push(undefined);
      stamps[stamps.length - 1] ??= attempt && stampOf(attempt);
      round = study.label(pageText.round);
      at = attempt?.at ?? NaN;
    }
    if (stamps.some(Boolean)) pages.push({ url: page.url, stamps, round, at });
  }
  return pages.length > 0 ? pages : new Unsupported('No page came with a believable Last-Modified date.');
}

export type AgeRow = { url: string; round: string; modified: string; ageDays: number };

/** Age: the time from a page's last change until it was last read. */
export const agesOf = (pages: readonly Dated[]): AgeRow[] =>
  pages.flatMap(({ url, round, at, stamps }) => {
    const stamp = stamps.at(-1);
    return stamp === undefined ? [] : { url, round, modified: datetime(stamp), ageDays: (at - stamp) / DAY };
  });

export type LifetimeRow = { url: string; from: string; to: string; days: number };

/** Observed lifetime: the time between the stamps of two consecutive versions. Changes between them go unseen. */
export const lifetimesOf = (pages: readonly Dated[]): LifetimeRow[] =>
  pages.flatMap(({ url, stamps }) =>
    stamps.flatMap((to = NaN, i) => {
      const from = stamps[i - 1] ?? NaN;
      return to > from ? { url, from: datetime(from), to: datetime(to), days: (to - from) / DAY } : [];
    }),
  );

export type ModificationRow = { weekday: string; hour: number; versions: number };

/** The hours of the week in which versions were made (Brewington and Cybenko 2000, Figure 1). */
export function modificationTimesOf(pages: readonly Dated[], zone?: string): ModificationRow[] {
  const rows = WEEKDAYS.flatMap((weekday) => Array.from({ length: 24 }, (_, hour) => ({ weekday, hour, versions: 0 })));
  // Every zone is a whole number of quarter hours from UTC, and looking one up is slow.
  const rowsByQuarter = new Map<number, ModificationRow | undefined>();
  for (const stamp of pages.flatMap(({ stamps }) => stamps.filter((each) => each !== undefined))) {
    const row = entryOf(rowsByQuarter, Math.floor(stamp / (15 * MINUTE)), () => {
      const { weekday, hour } = localTime(stamp, zone);
      return rows[24 * weekday + hour];
    });
    if (row) row.versions += 1;
  }
  return rows;
}

const fromDated =
  <Rows>(rowsOf: (pages: readonly Dated[], zone?: string) => Rows) =>
  (study: Study): Measured<Rows> => {
    const pages = datedPagesOf(study);
    return pages instanceof Unsupported ? pages : rowsOf(pages, study.view.timeZone);
  };

export const ages = measureTable({
  name: 'ages',
  rowFor: 'page whose last version has a Last-Modified date',
  columns: [
    PAGE_URL,
    ROUND,
    column('modified', 'datetime', 'When its last version was made.'),
    column('ageDays', 'number', 'The days from then to its last reading, in this round.'),
  ],
  rows: fromDated(agesOf),
});

export const lifetimes = measureTable({
  name: 'lifetimes',
  rowFor: 'version whose start and end have Last-Modified dates',
  columns: [
    PAGE_URL,
    column('from', 'datetime', 'When the version was made.'),
    column('to', 'datetime', 'When the next one that was seen was made.'),
    column('days', 'number', 'The days between.'),
  ],
  rows: fromDated(lifetimesOf),
});

export const modificationTimes = measureTable({
  name: 'modification-times',
  rowFor: 'hour of the week',
  columns: [
    column('weekday', 'string', 'Monday to Sunday, in --time-zone.'),
    column('hour', 'integer', '0 to 23.'),
    column('versions', 'integer', 'Versions whose Last-Modified date falls in this hour.'),
  ],
  rows: fromDated(modificationTimesOf),
});
