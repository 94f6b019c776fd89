// The thread that `digestInThread` starts.
import { parentPort, workerData } from 'node:worker_threads';
import type { ThreadDigest } from './digest.js';
import { ArchiveReader } from './reader.js';

const { dir, roundCount } = workerData as { dir: string; roundCount: number };
const archive = new ArchiveReader(dir);
const message: ThreadDigest = { revision: archive.revision(), digest: archive.digest(roundCount) };
archive.close();
parentPort?.postMessage(message);
