/**
 * Maps items with up to `atOnce` calls under way, and gives the results in the order of the items. It takes an item
 * only when there is room for it, so the items may be too many to hold. It ends only after every call has settled.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item>,
  atOnce: number,
  map: (item: Item) => Promise<Result>,
): AsyncGenerator<Result> {
  const running: Promise<Result>[] = [];
  try {
    for (const item of items) {
      const result = map(item);
      // A failure is thrown when its turn comes, and must not count as unhandled before that.
      result.catch(() => {});
      running.push(result);
      if (running.length >= atOnce) yield await (running.shift() as Promise<Result>);
    }
    for (const result of running) yield await result;
  } finally {
    await Promise.allSettled(running);
  }
}
