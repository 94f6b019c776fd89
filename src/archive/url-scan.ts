// A report needs every history, and the digest of them all. One pass in the order of URLs gives both. In a large study
// that pass takes as long as all the counting, so it runs in another thread (url-scan-thread.ts) and sends batches.
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Round, UrlHistory } from '../model/facts.js';
import { entryOf } from '../system/maps.js';
import type { Connection } from './connection.js';
import { FactsDigest } from './digest.js';
import {
  type HistoryParser,
  PACKED_HISTORY,
  noHistory,
  observationOf,
  withConstants,
  type LineReader,
  type State,
} from './stores/histories.js';

const HISTORIES_BY_URL = `
  SELECT id, url, (SELECT ${PACKED_HISTORY} FROM observations o WHERE o.url = u.id) FROM urls u ORDER BY url`;

const OBSERVATIONS_IN_A_BATCH = 16_000;
/** The thread may be this far ahead, which is about 60 MB. Counting starts late, as it first joins URLs into pages. */
const BATCHES_AHEAD = 128;
const NUMBERS_IN_A_LINE = 6;

/** Some histories, in a form that is cheap to send between threads. */
export interface Batch {
  readonly ids: number[];
  readonly urls: string[];
  /** For each URL, where its lines end. */
  readonly ends: number[];
  readonly states: State[];
  /** For each observation: the places of its round and its state, and then its four ids, with 0 for none. */
  readonly lines: Uint32Array<ArrayBuffer>;
  /** Only in the last batch. */
  readonly digest?: string;
}

class BatchWriter {
  private readonly ids: number[] = [];
  private readonly urls: string[] = [];
  private readonly ends: number[] = [];
  private readonly states = new Map<State, number>();
  private readonly lines: Uint32Array<ArrayBuffer>;
  private length = 0;

  constructor(roundCount: number) {
    this.lines = new Uint32Array((OBSERVATIONS_IN_A_BATCH + roundCount) * NUMBERS_IN_A_LINE);
  }

  get isFull(): boolean {
    return this.length >= OBSERVATIONS_IN_A_BATCH * NUMBERS_IN_A_LINE;
  }

  readonly add: LineReader = (t, state, final = 0, canonical = 0, document = 0, text = 0) => {
    const { lines, states, length } = this;
    lines[length] = t;
    lines[length + 1] = entryOf(states, state, () => states.size);
    lines[length + 2] = final;
    lines[length + 3] = canonical;
    lines[length + 4] = document;
    lines[length + 5] = text;
    this.length += NUMBERS_IN_A_LINE;
  };

  endUrl(id: number, url: string): void {
    this.ids.push(id);
    this.urls.push(url);
    this.ends.push(this.length);
  }

  result(digest?: string): Batch {
    const { ids, urls, ends, lines, states } = this;
    return { ids, urls, ends, lines, states: [...states.keys()], digest };
  }
}

/** The histories over all these rounds, and the digest of the first `roundCount`. */
export function* batchesOf(
  db: Connection,
  rounds: readonly Round[],
  parser: HistoryParser,
  roundCount: number,
): Generator<Batch> {
  const digest = new FactsDigest(db, rounds.slice(0, roundCount));
  let batch = new BatchWriter(rounds.length);
  const add: LineReader = (t, state, final, canonical, document, text) => {
    digest.add(t, state, final, canonical, document, text);
    batch.add(t, state, final, canonical, document, text);
  };
  for (const [id, url, packed] of db.eachTuple<[number, string, string | null]>(HISTORIES_BY_URL)) {
    if (packed === null) continue;
    parser.parse(packed, add);
    digest.endUrl(url);
    batch.endUrl(id, url);
    if (!batch.isFull) continue;
    yield batch.result();
    batch = new BatchWriter(rounds.length);
  }
  yield batch.result(digest.result());
}

export function* historiesIn(batch: Batch, rounds: readonly Round[]): Generator<UrlHistory> {
  const { ids, urls, ends, lines } = batch;
  const states = batch.states.map(withConstants);
  const idAt = (place: number): number | undefined => lines[place] || undefined;
  let at = 0;
  for (const [place, end] of ends.entries()) {
    const history = noHistory(rounds);
    for (; at < end; at += NUMBERS_IN_A_LINE) {
      const state = states[lines[at + 1] as number] as State;
      history[lines[at] as number] = observationOf(state, idAt(at + 2), idAt(at + 3), idAt(at + 4), idAt(at + 5));
    }
    yield { id: ids[place] as number, url: urls[place] as string, history };
  }
}

/** What the thread is to scan. It opens the archive a moment later, and gives nothing if that is then another revision. */
export interface ScanOrder {
  readonly dir: string;
  readonly revision: string;
  readonly roundCount: number;
}

/** The batches from another thread. Where that gives none, or fails, the same batches go on from `inThisThread`. */
export async function* batchesFromThread(order: ScanOrder, inThisThread: Iterable<Batch>): AsyncGenerator<Batch> {
  const worker = new Worker(new URL('url-scan-thread.js', import.meta.url), { workerData: order });
  let given = 0;
  try {
    for (let asked = 0; asked < BATCHES_AHEAD; asked += 1) worker.postMessage('next');
    for await (const [batch] of on(worker, 'message') as AsyncIterable<[Batch | undefined]>) {
      if (!batch) break;
      worker.postMessage('next');
      yield batch;
      if (batch.digest) return;
      given += 1;
    }
  } catch {
    // An error loses its class between threads. If it is the archive's, it comes again below, with its advice.
  } finally {
    await worker.terminate();
  }
  for (const batch of inThisThread) {
    if (given > 0) given -= 1;
    else yield batch;
  }
}
