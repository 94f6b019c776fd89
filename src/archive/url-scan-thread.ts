// The thread that `scanInThread` starts. It posts each part of the scan, and stops at any message.
import { parentPort, receiveMessageOnPort, workerData, type MessagePort } from 'node:worker_threads';
import { readerFor } from './reader.js';
import type { ScanOrder } from './url-scan.js';

const { archive: order, roundCount } = workerData as ScanOrder;
const port = parentPort as MessagePort;
const archive = readerFor(order);
try {
  for (const part of archive?.scan(roundCount) ?? [undefined]) {
    if (receiveMessageOnPort(port)) break;
    port.postMessage(part);
  }
} finally {
  archive?.close();
}
