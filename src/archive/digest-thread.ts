import { parentPort, workerData } from 'node:worker_threads';
import { Snapshot } from './snapshot.js';

const { dir, roundCount } = workerData as { dir: string; roundCount: number };
const snapshot = new Snapshot(dir);
try {
  parentPort?.postMessage({ stamp: snapshot.stamp(), digest: snapshot.digest(roundCount) });
} finally {
  snapshot.close();
}
