import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/system/duration.js';
import { localTime, nextDue, shortestGap } from '../../src/workspace/due.js';
import { checkTimeZone, describeSchedule, parseSchedule } from '../../src/workspace/schedule.js';

const at = Date.parse;
const round = (date: number, closedAt = date) => ({ date, closedAt, origin: 'collected' as const });
const imported = (day: string) => ({ date: at(day), closedAt: at('2040-01-01'), origin: 'table' as const });

/** The times of the rounds that ticks from `from` until just before `to` make. */
function ticks(schedule: string, timeZone: string, from: string, to: string, step: number) {
  const rounds: ReturnType<typeof round>[] = [];
  let due = at(from);
  for (let now = at(from); now < at(to); now += step) {
    if (now < due) continue;
    rounds.push(round(now));
    due = nextDue({ schedule, timeZone }, rounds, now)!;
  }
  return rounds.map(({ date }) => date);
}

const days = (times: number[]) => times.map((time) => localTime(time, 'UTC').slice(0, 10));

describe('due dates', () => {
  it('gives ten yearly and 120 monthly rounds in ten years of ticks', () => {
    const decade = ['Europe/Berlin', '2027-01-31T09:00Z', '2037-01-31T00:00Z', 7 * HOUR] as const;
    expect(ticks('yearly', ...decade)).toHaveLength(10);
    expect(ticks('monthly', ...decade)).toHaveLength(120);
  });

  it('comes back to the 31st after a short month', () => {
    const times = ticks('monthly', 'UTC', '2028-01-31T09:00Z', '2028-06-01', HOUR);
    expect(days(times)).toEqual(['2028-01-31', '2028-02-29', '2028-03-31', '2028-04-30', '2028-05-31']);
  });

  it('comes back to 29 February in the next leap year', () => {
    const times = ticks('yearly', 'UTC', '2028-02-29T09:00Z', '2033-01-01', HOUR);
    expect(days(times)).toEqual(['2028-02-29', '2029-02-28', '2030-02-28', '2031-02-28', '2032-02-29']);
  });

  it.each([
    ['weekly', 7],
    ['30d', 30],
  ])('keeps %s rounds evenly apart across the ends of months', (schedule, gap) => {
    const times = ticks(schedule, 'UTC', '2023-07-22', '2023-10-08', HOUR);
    expect(new Set(times.slice(1).map((time, i) => (time - times[i]!) / DAY))).toEqual(new Set([gap]));
  });

  it.each([
    ['daily', '2027-03-13T07:30Z', ['03-13 02:30 EST', '03-14 03:30 EDT', '03-15 02:30 EDT']],
    ['30 2 * * *', '2027-03-13T07:30Z', ['03-13 02:30 EST', '03-14 03:00 EDT', '03-15 02:30 EDT']],
    ['daily', '2027-11-06T05:30Z', ['11-06 01:30 EDT', '11-07 01:30 EDT', '11-08 01:30 EST']],
    ['30 1 * * *', '2027-11-06T05:30Z', ['11-06 01:30 EDT', '11-07 01:30 EDT', '11-08 01:30 EST']],
  ])('makes one "%s" round on the day that clocks change, from %s', (schedule, from, expected) => {
    const to = new Date(at(from) + 2.5 * DAY).toISOString();
    const times = ticks(schedule, 'America/New_York', from, to, 10 * MINUTE);
    expect(times.map((time) => localTime(time, 'America/New_York').slice(5))).toEqual(expected);
  });

  it('does not repeat a cron round that ended in the hour that comes twice', () => {
    const last = round(at('2027-11-07T05:30Z'), at('2027-11-07T06:10Z'));
    const due = nextDue({ schedule: '30 1 * * *', timeZone: 'America/New_York' }, [last], 0);
    expect(due).toBe(at('2027-11-08T06:30Z'));
  });

  it('makes one catch-up round after downtime, and then keeps to the old dates', () => {
    const monthly = { schedule: 'monthly', timeZone: 'UTC' };
    const [first, now] = [round(at('2027-01-10')), at('2027-06-25')];
    expect(nextDue(monthly, [first], now)).toBeLessThanOrEqual(now);
    expect(nextDue(monthly, [first, round(now)], now)).toBe(at('2027-07-10'));
  });

  it('lets a round that stood open past a due date serve for it', () => {
    const rounds = [round(at('2027-01-10'), at('2027-02-12'))];
    expect(nextDue({ schedule: 'monthly', timeZone: 'UTC' }, rounds, 0)).toBe(at('2027-03-10'));
  });

  it('counts from an imported day in the local calendar, whenever it was imported', () => {
    const due = nextDue(
      { schedule: 'monthly', timeZone: 'America/New_York' },
      ['1968-08-01', '2027-01-01'].map(imported),
      0,
    );
    expect(localTime(due!, 'America/New_York')).toBe('2027-02-01 00:00 EST');
  });

  it('is due at once with no round, and never with no schedule', () => {
    expect(nextDue({ schedule: '0 0 1 1 *', timeZone: 'UTC' }, [], 5)).toBe(5);
    expect(nextDue({ timeZone: 'UTC' }, [], 5)).toBeUndefined();
  });

  it('finds the same next date from any moment between two', () => {
    const schedules = fc.constantFrom('yearly', 'monthly', '5 months', 'weekly', 'daily', '7h', '15 2 * * SUN');
    const zones = fc.constantFrom('UTC', 'America/New_York', 'Australia/Lord_Howe', 'Africa/Cairo');
    const time = fc.integer({ min: 0, max: 1e6 }).map((n) => n * 9 * MINUTE);
    fc.assert(
      fc.property(schedules, zones, time, time, (schedule, timeZone, start, later) => {
        const first = round(at('2020-01-01') + start);
        // An imported round is never late, so it puts no due date off.
        const after = (last: number) =>
          nextDue({ schedule, timeZone }, [first, { ...round(last), origin: 'warc' }], 0)!;
        const due = after(first.date + later);
        expect(due).toBeGreaterThan(first.date + later);
        expect(after(due - 1)).toBe(due);
        expect(after(due)).toBeGreaterThan(due);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  it('knows the shortest gap of a cron expression', () => {
    expect(shortestGap({ schedule: '0 9,10 * * *', timeZone: 'UTC' }, at('2027-01-01T09:30Z'))).toBe(HOUR);
  });
});

describe('schedules', () => {
  it.each([
    [' Yearly ', 'every year'],
    ['every 6 months', 'every 6 months'],
    ['6m', 'every 6 minutes'],
    ['1.5d', 'every 36 hours'],
    ['30  2 * * MON', 'at 02:30, on Monday'],
  ])('reads "%s" back', (text, words) => expect(describeSchedule(parseSchedule(text))).toBe(words));

  it.each([
    ['montly', /not a schedule/],
    ['', /not a schedule/],
    ['0s', /between/],
    ['0 months', /not a schedule/],
    ['2027-01-01T00:00:00', /not a schedule/],
    ['61 * * * *', /not a cron expression/],
    ['* * * * * *', /not a cron expression/],
    ['0 0 31 2 *', /never comes/],
  ])('refuses "%s"', (text, message) => expect(() => parseSchedule(text)).toThrow(message));

  it('suggests the zone of a city', () => {
    expect(() => checkTimeZone('new york')).toThrow(
      expect.objectContaining({ advice: 'Did you mean "America/New_York"?' }),
    );
  });
});
