// The thread that `batchesFromThread` starts. It answers each message with the next batch.
import { parentPort, workerData } from 'node:worker_threads';
import { ArchiveReader } from './reader.js';
import type { Batch, ScanOrder } from './url-scan.js';

function* batchesFor({ dir, revision, roundCount }: ScanOrder): Generator<Batch> {
  const archive = new ArchiveReader(dir);
  if (archive.revision() === revision) yield* archive.batches(roundCount);
  archive.close();
}

const batches = batchesFor(workerData as ScanOrder);
parentPort?.on('message', () => {
  const batch = batches.next().value as Batch | undefined;
  parentPort?.postMessage(batch, batch && [batch.lines.buffer]);
});
