// A report needs every history, and the digest of them all. One pass gives both. In a large study that pass takes as
// long as all the counting, so it runs in another thread (url-scan-thread.ts), which sends batches and then the digest.
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { Round } from '../model/facts.js';
import type { Connection } from './connection.js';
import { digestOfFacts } from './digest.js';
import { BatchWriter, readLines, type PackedBatch, type PackedLines } from './history-batch.js';
import type { ReaderOrder } from './reader.js';
import type { HistoryStore, LineReader } from './stores/histories.js';

const OBSERVATIONS_IN_A_BATCH = 16_000;

/** The last part of a scan is the digest. */
export type ScanPart = PackedBatch | string;

/**
 * The histories over all these rounds, and the digest of the first `roundCount`. The digest takes URLs in the order of
 * their bytes, but SQLite reads over twice as fast in the order of ids. So the batches are held until all are read.
 */
export function* scanOf(
  db: Connection,
  rounds: readonly Round[],
  histories: HistoryStore,
  roundCount: number,
): Generator<ScanPart> {
  const urlsInABatch = Math.ceil(OBSERVATIONS_IN_A_BATCH / Math.max(1, rounds.length));
  const writer = new BatchWriter(urlsInABatch * rounds.length);
  const held: PackedLines[] = [];
  /** For each id, how many URLs had been read once it was. */
  const turns = new Uint32Array(1 + (db.value<number>('SELECT max(id) FROM urls') ?? 0));
  function take(): PackedBatch {
    const batch = writer.take();
    held.push({ states: batch.states, bytes: batch.bytes, ends: batch.ends });
    return batch;
  }

  let turn = 0;
  for (const [id, url, packed] of histories.allPacked()) {
    histories.parse(packed, writer.add);
    writer.endUrl(id, url);
    turns[id] = turn += 1;
    if (writer.urlCount === urlsInABatch) yield take();
  }
  yield take();

  yield digestOfFacts(db, rounds.slice(0, roundCount), (id: number, use: LineReader): void => {
    const place = (turns[id] ?? 0) - 1;
    if (place >= 0) readLines(held[Math.floor(place / urlsInABatch)] as PackedLines, place % urlsInABatch, use);
  });
}

export interface ScanOrder {
  readonly archive: ReaderOrder;
  readonly roundCount: number;
}

/** The parts from another thread. Where that gives none, or fails, the same parts go on from `inThisThread`. */
export async function* scanInThread(order: ScanOrder, inThisThread: Iterable<ScanPart>): AsyncGenerator<ScanPart> {
  const worker = new Worker(new URL('url-scan-thread.js', import.meta.url), { workerData: order });
  let given = 0;
  try {
    for await (const [part] of on(worker, 'message') as AsyncIterable<[ScanPart | undefined]>) {
      if (part === undefined) break;
      yield part;
      if (typeof part === 'string') return;
      given += 1;
    }
  } catch {
    // An error loses its class between threads. If it is the archive's, it comes again below, with its advice.
  } finally {
    // To terminate a thread while it is inside SQLite's driver can end the whole process.
    worker.on('error', () => {}).postMessage('stop');
  }
  for (const part of inThisThread) {
    if (given > 0) given -= 1;
    else yield part;
  }
}
