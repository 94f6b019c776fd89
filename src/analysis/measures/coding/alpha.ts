import { addTo } from '../../../system/maps.js';
import { sum } from '../../../system/sum.js';

/** The ordered pairs of different values among some values. */
function unlikePairs(values: readonly unknown[]): number {
  const counts = new Map<unknown, number>();
  for (const value of values) addTo(counts, value);
  return values.length ** 2 - sum([...counts.values()].map((count) => count ** 2));
}

/**
 * Krippendorff's alpha for nominal values: 1 is full agreement, and 0 is what chance gives. Each unit lists the values
 * that its coders gave it. There is none if all values are the same, since agreement then shows nothing.
 */
export function krippendorffAlpha(units: readonly (readonly unknown[])[]): number | null {
  const paired = units.filter((values) => values.length > 1);
  const all = paired.flat();
  const observed = sum(paired.map((values) => unlikePairs(values) / (values.length - 1)));
  const expected = unlikePairs(all) / (all.length - 1);
  return expected > 0 ? 1 - observed / expected : null;
}
