import type { Study } from '../../study.js';
import { column, type Row } from '../../tables/table.js';
import { tooCoarseFor } from './activity.js';
import type * as Days from './days.js';
import { Unsupported, measureTable, type Measured } from '../measure.js';
import { pageActivityOf } from './updates.js';

/** The libraries that fit and cluster are loaded only for a study that can use them. */
const fromDays =
  (rowsOf: (days: readonly Days.Day[], models: typeof Days) => Measured<Row[]>) =>
  async (study: Study): Promise<Measured<Row[]>> => {
    const pageActivity = tooCoarseFor(study, 'hour') ?? (await pageActivityOf(study, { edits: false }));
    if (pageActivity instanceof Unsupported) return pageActivity;
    const models = await import('./days.js');
    const days = models.daysOf(study, pageActivity);
    const rows = days instanceof Unsupported ? days : rowsOf(days, models);
    return rows instanceof Unsupported ? rows : rows.map((row) => ({ ...row, note: pageActivity.note }));
  };

const DAY = column('day', 'string', 'The date, in --time-zone.');

export const dayModels = measureTable({
  name: 'day-models',
  rowFor: 'day with a round in every hour: the model of its hourly rate of change',
  columns: [
    DAY,
    column('weekday', 'string', 'Monday to Sunday.'),
    column('changes', 'number', 'Its creations and updates.'),
    ...Array.from({ length: 8 }, (_, j) =>
      column(`c${j}`, 'number', `The coefficient of t^${j}, with t from -0.5 to 0.5.`),
    ),
    column('adjustedR2', 'number', 'The share of the variation that the model explains, adjusted for its degree.'),
    column('cluster', 'integer', 'Its kind in day-clusters. Empty where it fits none, or days are too few.'),
    column('varies', 'boolean', 'Whether its rate differs from a flat one, at the 5% level.'),
  ],
  rows: fromDays((days, { dayModelRows, kindsOf }) => dayModelRows(days, kindsOf(days))),
});

export const fTests = measureTable({
  name: 'f-tests',
  rowFor: 'modelled day and degree from 2 to 10',
  columns: [
    DAY,
    column('degree', 'integer', 'The degree that is tested against the next.'),
    column('f', 'number', 'The F ratio. Empty where this degree fits perfectly.'),
    column('critical', 'number', 'F(0.05; 1, 22 - degree).'),
    column('significant', 'boolean', 'Whether the next degree fits better, on a day whose rate varies.'),
  ],
  rows: fromDays((days, { fTestsOf }) =>
    days.flatMap((day) => fTestsOf(day).map((test) => ({ day: day.day, ...test }))),
  ),
});

export const dayClusters = measureTable({
  name: 'day-clusters',
  rowFor: 'kind of day and hour',
  columns: [
    column('cluster', 'integer', 'From 1, the commonest.'),
    column('days', 'integer', 'Its days among the first 56 that were modelled.'),
    column('weekendDays', 'integer', 'Those that are Saturdays or Sundays.'),
    column('assignedDays', 'integer', 'Later days that were assigned to it.'),
    column('hour', 'integer', '0 to 23.'),
    column('rate', 'number', "The mean of its days' models, in changes an hour."),
    column('low', 'number', 'The lowest of them.'),
    column('high', 'number', 'The highest of them.'),
  ],
  rows: fromDays((days, { kindRows, kindsOf }) => {
    const kinds = kindsOf(days);
    return kinds instanceof Unsupported ? kinds : kindRows(kinds);
  }),
});
