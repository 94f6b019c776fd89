const THREE_FIGURES = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** To three figures. */
export const rounded = (value: number): string => THREE_FIGURES.format(value);

/** An amount in the largest unit of which it has at least one. Each unit comes with its size in the next smaller. */
function inUnits(amount: number, units: readonly (readonly [name: string, size: number])[]): string {
  let unit = '';
  for (const [name, size] of units) {
    if (unit !== '' && amount < size) break;
    [amount, unit] = [amount / size, name];
  }
  return `${rounded(amount)} ${unit}`;
}

/** A time given in days, for people: `8.58 days`, `1 hour`. */
export function period(days: number): string {
  if (days > 1000) return `${rounded(days / 365.25)} years`;
  const units = [
    ['seconds', 1],
    ['minutes', 60],
    ['hours', 60],
    ['days', 24],
  ] as const;
  return inUnits(days * 86_400, units).replace(/^(1 \w+)s$/, '$1');
}

export const metric = (amount: number, unit: string): string =>
  inUnits(
    amount,
    ['', 'k', 'M', 'G', 'T'].map((prefix) => [prefix + unit, prefix ? 1000 : 1]),
  );

/** The unit in which to draw times of up to so many days, with its length in days. */
export function unitFor(days: number): { name: string; days: number } {
  if (days > 1000) return { name: 'years', days: 365.25 };
  if (days > 2) return { name: 'days', days: 1 };
  return days > 0.1 ? { name: 'hours', days: 1 / 24 } : { name: 'minutes', days: 1 / 1440 };
}
