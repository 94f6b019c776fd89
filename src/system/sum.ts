export function sumOf<Item>(items: Iterable<Item>, valueOf: (item: Item) => number): number {
  let total = 0;
  for (const item of items) total += valueOf(item);
  return total;
}

export const sum = (values: Iterable<number>): number => sumOf(values, (value) => value);
