/** At most so many items, evenly spaced. */
export function thinned<T>(items: readonly T[], most: number): readonly T[] {
  if (items.length <= most) return items;
  const keptBefore = (index: number): number => Math.floor((index * most) / items.length);
  return items.filter((_, index) => keptBefore(index + 1) > keptBefore(index));
}

/** A weighted mean that begins at a guess, and moves away from it as values are added. */
export class RunningMean {
  private sum: number;
  private weight: number;

  /** The guess counts for as much as `weight` values. */
  constructor(guess: number, weight: number) {
    this.sum = guess * weight;
    this.weight = weight;
  }

  get value(): number {
    return this.sum / this.weight;
  }

  add(value: number, weight = 1): void {
    this.sum += value * weight;
    this.weight += weight;
  }
}
