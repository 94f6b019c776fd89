import type { Replay } from '../archive/replay.js';
import type { HttpExchange } from '../model/http.js';
import { mapInOrder } from '../system/ordered-map.js';
import type { Recorded } from '../visit/replayer.js';

/** How many URLs are judged at once, so that the extractor's processes have work. */
const AT_ONCE = 4;

/** Judges items a few at a time, and gives each with its result, in order. */
export const judgedInTurn = <Item, Result>(
  items: Iterable<Item>,
  judge: (item: Item) => Promise<Result>,
): AsyncIterable<[Item, Result]> => mapInOrder(items, AT_ONCE, async (item) => [item, await judge(item)]);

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
