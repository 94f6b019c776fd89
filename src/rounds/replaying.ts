import type { Replay } from '../archive/replay.js';
import type { HttpExchange } from '../model/http.js';
import type { Recorded } from '../visit/replayer.js';

/** How many URLs are judged at once, so that the extractor's processes have work. */
const AT_ONCE = 4;

/** Judges items a few at a time, and gives each with its result, in order. */
export async function* judgedInTurn<Item, Result>(
  items: Iterable<Item>,
  judge: (item: Item) => Promise<Result>,
): AsyncIterable<[Item, Result]> {
  const running: Promise<[Item, Result]>[] = [];
  try {
    for (const item of items) {
      const result = judge(item).then((value): [Item, Result] => [item, value]);
      // It is awaited in its turn, and must not count as unhandled before that.
      result.catch(() => {});
      if (running.push(result) >= AT_ONCE) yield await (running.shift() as typeof result);
    }
    while (running.length > 0) yield await (running.shift() as (typeof running)[number]);
  } finally {
    await Promise.allSettled(running);
  }
}

/** Answers from the records that `choose` picks, and remembers which record each answer was. */
export class Recording {
  private readonly ids = new WeakMap<HttpExchange['head'], number>();

  constructor(
    private readonly replay: Replay,
    private readonly choose: (url: string) => number | undefined,
  ) {}

  readonly recorded: Recorded = async (url) => {
    const id = this.choose(url);
    if (id === undefined) return undefined;
    const exchange = this.replay.exchange(id);
    this.ids.set(exchange.head, id);
    return exchange;
  };

  recordOf(reply: HttpExchange | undefined): number | undefined {
    return reply && this.ids.get(reply.head);
  }
}
