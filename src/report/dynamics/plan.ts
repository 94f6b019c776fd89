import type { CurrencyPlan } from '../../analysis/dynamics/currency.js';

const figure = (value: number, options?: Intl.NumberFormatOptions): string =>
  value.toLocaleString('en', { maximumSignificantDigits: 3, ...options });

/** An amount in the largest unit of which it has at least one. Each unit comes with its size in the next smaller. */
function inUnits(amount: number, units: readonly (readonly [name: string, size: number])[]): string {
  let unit = '';
  for (const [name, size] of units) {
    if (unit !== '' && amount < size) break;
    [amount, unit] = [amount / size, name];
  }
  return `${figure(amount)} ${unit}`;
}

/** A time given in days, for people: `8.58 days`, `1 hour`. */
export function period(days: number): string {
  if (days > 1000) return `${figure(days / 365.25)} years`;
  const units = [
    ['seconds', 1],
    ['minutes', 60],
    ['hours', 60],
    ['days', 24],
  ] as const;
  return inUnits(days * 86_400, units).replace(/^(1 \w+)s$/, '$1');
}

const metric = (amount: number, unit: string): string =>
  inUnits(
    amount,
    ['', 'k', 'M', 'G', 'T'].map((prefix) => [prefix + unit, prefix ? 1000 : 1]),
  );

/** A plan in a few lines of text. */
export function describePlan(plan: CurrencyPlan): string {
  const { periodDays, periodLow, periodHigh, alpha, graceDays, requestsPerDay, bytesPerDay, bitsPerSecond } = plan;
  const within = graceDays > 0 ? ` to within ${period(graceDays)}` : '';
  const costs = plan.searchCostsPerDay.map(({ amount, currency }) => `, ${currency} ${figure(amount)}`).join('');
  const lines = [
    `Collect every ${period(periodDays)} to keep ${figure(100 * alpha, { maximumSignificantDigits: 6 })}% of pages current${within}.`,
    periodLow && periodHigh && `95% interval: ${period(periodLow)} to ${period(periodHigh)}.`,
    `Mean times between changes: Weibull, shape ${figure(plan.shape)}, scale ${period(plan.scaleDays)}.`,
    requestsPerDay && `Documents: ${figure(requestsPerDay)} requests a day.`,
    bytesPerDay &&
      bitsPerSecond &&
      `Bandwidth: up to ${metric(bytesPerDay, 'B')} a day (${metric(bitsPerSecond, 'bit/s')}).`,
    plan.searchRequestsPerDay && `Searches: ${figure(plan.searchRequestsPerDay)} requests${costs} a day.`,
    plan.note,
  ];
  return lines.filter(Boolean).join('\n');
}
