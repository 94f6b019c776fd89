import { entryOf } from '../../../system/maps.js';
import { DAY, HOUR } from '../../../system/duration.js';
import { sumOf } from '../../../system/sum.js';
import type { Study } from '../../study.js';
import { column } from '../../tables/table.js';
import { WEEKDAYS, split, type LocalTime } from './calendar.js';
import { Unsupported, measureTable, type Measured } from '../measure.js';
import { pageActivityOf, type PageActivity } from './updates.js';

type Unit = 'hour' | 'day';
const LENGTHS = { hour: HOUR, day: DAY } as const;
/** Scheduled rounds start a little early or late. */
const SLACK = 1.5;

/** The time between consecutive rounds that are close enough to place a change within its hour, or its day. */
function intervalsOf({ rounds }: Study, unit: Unit): { round: number; from: number; to: number }[] {
  return rounds.flatMap(({ date: to }, round) => {
    const from = rounds[round - 1]?.date ?? NaN;
    return to > from && to - from <= SLACK * LENGTHS[unit] ? { round, from, to } : [];
  });
}

/** Why rounds are too far apart or too few to cover each hour of a day, or each day of a week, if they are. */
export function tooCoarseFor(study: Study, unit: Unit): Unsupported | undefined {
  const covered = sumOf(intervalsOf(study, unit), ({ from, to }) => to - from);
  if (unit === 'hour')
    return covered > 23.5 * HOUR ? undefined : new Unsupported('This needs a round every hour for a day.');
  return covered > 6.5 * DAY ? undefined : new Unsupported('This needs a round every day for a week.');
}

/** What happened in so many hours or days of watching. */
type ActivityCount = {
  watched: number;
  creations: number;
  updates: number;
};

/** Counts under a key of local time. What a round found is spread evenly over the time since the round before. */
export function countsBy<Key>(
  study: Study,
  pageActivity: PageActivity,
  unit: Unit,
  keyOf: (time: LocalTime) => Key,
): Map<Key, ActivityCount> {
  const updates = study.rounds.map(() => 0);
  for (const { since, round } of pageActivity.updates) {
    if (since === round - 1) updates[round] = (updates[round] ?? 0) + pageActivity.weight;
  }
  const counts = new Map<Key, ActivityCount>();
  for (const { round, from, to } of intervalsOf(study, unit)) {
    for (const time of split(from, to, unit, study.view.timeZone)) {
      const count = entryOf(counts, keyOf(time), () => ({ watched: 0, creations: 0, updates: 0 }));
      const part = time.length / (to - from);
      count.watched += time.length / LENGTHS[unit];
      count.creations += part * (pageActivity.creations[round] ?? 0);
      count.updates += part * (updates[round] ?? 0);
    }
  }
  return counts;
}

export type ActivityRow = ActivityCount & { unit: Unit; at: string; note: string | null };

/**
 * Mean creations and updates in each hour of the day, and on each day of the week (Calzarossa and Tessera 2008, section
 * 3).
 */
export function activityOf(study: Study, pageActivity: PageActivity): ActivityRow[] {
  return (['hour', 'day'] as const).flatMap((unit) => {
    if (tooCoarseFor(study, unit)) return [];
    const counts = countsBy(study, pageActivity, unit, ({ hour, weekday }) => (unit === 'hour' ? hour : weekday));
    return [...counts]
      .sort(([a], [b]) => a - b)
      .map(([place, { watched, creations, updates }]) => ({
        unit,
        at: unit === 'hour' ? `${String(place).padStart(2, '0')}:00` : (WEEKDAYS[place] ?? ''),
        watched,
        creations: creations / watched,
        updates: updates / watched,
        note: pageActivity.note,
      }));
  });
}

export const activity = measureTable({
  name: 'activity',
  rowFor: 'hour of the day, and day of the week',
  columns: [
    column('unit', 'string', 'hour or day.'),
    column('at', 'string', 'Such as 09:00 or Monday, in --time-zone.'),
    column('watched', 'number', 'How many such hours or days the rounds cover.'),
    column('creations', 'number', 'The mean number of pages first seen in one.'),
    column('updates', 'number', 'The mean number of changes to main content in one.'),
  ],
  async rows(study): Promise<Measured<ActivityRow[]>> {
    if (tooCoarseFor(study, 'hour') && tooCoarseFor(study, 'day')) {
      return new Unsupported('This needs a round every hour for a day, or every day for a week.');
    }
    const pageActivity = await pageActivityOf(study, { edits: false });
    return pageActivity instanceof Unsupported ? pageActivity : activityOf(study, pageActivity);
  },
});
