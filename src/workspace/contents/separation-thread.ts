import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import { readerFor } from '../../archive/reader.js';
import { separateEach } from '../../content/separator.js';
import type { SeparationOrder } from './contents.js';
import { layoutsIn } from './layouts.js';

const { archive: order, all, port } = workerData as SeparationOrder;
const archive = readerFor(order);
try {
  for (const separated of archive ? separateEach(all, archive, layoutsIn(archive)) : []) {
    if (receiveMessageOnPort(port)) break;
    port.postMessage(separated);
  }
} finally {
  archive?.close();
}
