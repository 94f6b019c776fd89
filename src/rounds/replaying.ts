import type { RecordReader } from '../archive/evidence/record-reader.js';
import type { HttpExchange } from '../model/http.js';
import type { EarlierVersion, Visit, VisitSettings } from '../model/visit.js';
import { createReplayer } from '../visit/replayer.js';
import type { Workspace } from '../workspace/workspace.js';

export interface ReplayedVisit {
  readonly visit: Visit;
  /** The record of the reply that the verdict rests on. */
  readonly record: number | undefined;
}

export interface StoredReplayer {
  visit(url: string, earlier?: EarlierVersion): Promise<ReplayedVisit>;
  close(): Promise<void>;
}

/** Judges replies in our archive by the code that judges a live visit. `choose` picks the record that answers a URL. */
export function createStoredReplayer(
  workspace: Workspace,
  settings: VisitSettings,
  records: RecordReader,
  choose: (url: string) => number | undefined,
  { hasMadeUpAddresses = true } = {},
): StoredReplayer {
  // The visit may copy an exchange, but the copy has the same head.
  const recordIds = new WeakMap<HttpExchange['head'], number>();

  async function answer(url: string): Promise<HttpExchange | undefined> {
    const id = choose(url);
    if (id === undefined) return undefined;
    const exchange = records.exchange(id);
    recordIds.set(exchange.head, id);
    return exchange;
  }

  const replayer = createReplayer(settings, answer, { ...workspace, hasMadeUpAddresses });
  return {
    async visit(url, earlier): Promise<ReplayedVisit> {
      const visit = await replayer.visit({ url, earlier });
      // A web archive may have answered with a capture of the same address with https, or with `www.`.
      const finalUrl = visit.reply?.url ?? visit.finalUrl;
      return { visit: { ...visit, finalUrl }, record: visit.reply && recordIds.get(visit.reply.head) };
    },
    close: () => replayer.close(),
  };
}
