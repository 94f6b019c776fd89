import type { CurrencyPlan } from '../../analysis/measures/dynamics/currency.js';
import { metric, period, rounded } from '../../analysis/wording.js';

/** A plan in a few lines of text. */
export function describePlan(plan: CurrencyPlan): string {
  const { periodDays, periodLow, periodHigh, alpha, graceDays, requestsPerDay, bytesPerDay, bitsPerSecond } = plan;
  const within = graceDays > 0 ? ` to within ${period(graceDays)}` : '';
  const costs = plan.searchCostsPerDay.map(({ amount, currency }) => `, ${currency} ${rounded(amount)}`).join('');
  const lines = [
    `Collect every ${period(periodDays)} to keep ${Number((100 * alpha).toFixed(6))}% of pages current${within}.`,
    periodLow && periodHigh && `95% interval: ${period(periodLow)} to ${period(periodHigh)}.`,
    `Mean times between changes: Weibull, shape ${rounded(plan.shape)}, scale ${period(plan.scaleDays)}.`,
    requestsPerDay && `Documents: ${rounded(requestsPerDay)} requests a day.`,
    bytesPerDay &&
      bitsPerSecond &&
      `Bandwidth: up to ${metric(bytesPerDay, 'B')} a day (${metric(bitsPerSecond, 'bit/s')}).`,
    plan.searchRequestsPerDay && `Searches: ${rounded(plan.searchRequestsPerDay)} requests${costs} a day.`,
  ];
  return lines.filter(Boolean).join('\n');
}
