import { parentPort, workerData } from 'node:worker_threads';
import { ArchiveReader } from './reader.js';

const { dir, roundCount } = workerData as { dir: string; roundCount: number };
const snapshot = new ArchiveReader(dir);
try {
  parentPort?.postMessage({ stamp: snapshot.revision(), digest: snapshot.digest(roundCount) });
} finally {
  snapshot.close();
}
