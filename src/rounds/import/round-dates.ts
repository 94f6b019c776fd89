import { isoDay } from '../../system/clock.js';
import { DAY } from '../../system/duration.js';
import { DATE_ORDERS, type DateOrder } from '../../sheets/date-order.js';
import { readDate } from '../../sheets/dates.js';
import { faultAt, quoted, type Place } from '../../sheets/grid.js';

/** A round's rows may be dated by when each URL was checked, but no round takes longer than this. */
export const LONGEST_ROUND = 31 * DAY;

interface Written extends Place {
  readonly text: string;
}

interface Dated extends Written {
  readonly time: number;
}

/** The earliest and the latest date written for one round. */
export interface Span {
  first: Dated;
  last: Dated;
}

const where = ({ sheet, row }: Place, from: Place): string => `row ${row}${sheet === from.sheet ? '' : ` of ${sheet}`}`;

/** The dates in one file. Whether the day or the month comes first is known only once all of them have been seen. */
export class RoundDates {
  private readonly spans = { 'day-first': new Map<string, Span>(), 'month-first': new Map<string, Span>() };
  private readonly ruledOutBy: Partial<Record<DateOrder, Written>> = {};
  private readonly lastText = new Map<string, string>();
  private ambiguous: Written | undefined;

  constructor(private readonly order: DateOrder | undefined) {}

  /** Notes a date of a round. Returns false if the text is no date. */
  add(label: string, { sheet, row }: Place, text: string): boolean {
    if (this.lastText.get(label) === text) return true;
    const possible = readDate(text);
    if (Object.keys(possible).length === 0) return false;
    this.lastText.set(label, text);
    if (possible['day-first'] !== possible['month-first']) this.ambiguous ??= { sheet, row, text };
    for (const order of DATE_ORDERS) {
      const time = possible[order];
      if (time === undefined) {
        this.ruledOutBy[order] ??= { sheet, row, text };
        continue;
      }
      const dated = { sheet, row, text, time };
      const span = this.spans[order].get(label) ?? { first: dated, last: dated };
      if (time < span.first.time) span.first = dated;
      if (time > span.last.time) span.last = dated;
      this.spans[order].set(label, span);
    }
    return true;
  }

  /** Each round's dates, read in the one order that fits the file. */
  settled(): ReadonlyMap<string, Span> {
    const { order, ambiguous, ruledOutBy } = this;
    const [fitting, other] = (order ? [order] : DATE_ORDERS).filter((each) => !ruledOutBy[each]);
    if (fitting && other && ambiguous) {
      const message = `in ${quoted(ambiguous.text)} either the day or the month may come first.`;
      throw faultAt(ambiguous, message, 'Add --dates day-first or --dates month-first, or write dates as 2025-04-03.');
    }
    if (fitting) return this.spans[fitting];
    const [first, second = first] = Object.values(ruledOutBy).sort((a, b) => a.row - b.row) as [Written, Written?];
    const misfit = (order && ruledOutBy[order]) ?? second;
    const rule = order ? `${order}` : `in the order of ${quoted(first.text)} in ${where(first, second)}`;
    throw faultAt(misfit, `${quoted(misfit.text)} is no date when read ${rule}.`, 'Write dates as 2025-04-03.');
  }
}

export const joined = (a: Span | undefined, b: Span): Span => ({
  first: a && a.first.time <= b.first.time ? a.first : b.first,
  last: a && a.last.time >= b.last.time ? a.last : b.last,
});

/** Throws unless each round's dates lie close together, and before the next round's. */
export function requireOneDateEach(spans: ReadonlyMap<string, Span>): void {
  const inOrder = [...spans].sort(([, a], [, b]) => a.first.time - b.first.time);
  for (const [place, [label, { first, last }]] of inOrder.entries()) {
    const next = inOrder[place + 1]?.[1].first.time ?? Infinity;
    if (last.time - first.time <= LONGEST_ROUND && (last.time === first.time || last.time <= next)) continue;
    const [earlier, later] = first.row < last.row ? [first, last] : [last, first];
    throw faultAt(
      later,
      `it dates the round "${label}" ${isoDay(later.time)}, ` +
        `but ${where(earlier, later)} dates it ${isoDay(earlier.time)}.`,
      "Fix the date or the round. A round's dates must lie within 31 days, and before those of the next round.",
    );
  }
}
