// Main content is not stored, so that a round does not pay for it. This folder gives content/ what it needs to work it
// out later: the pages as they were downloaded (layouts.ts), a cache outside the archive (cache.ts), and for a large
// study a second thread (separation-thread.ts).
import { MessageChannel, Worker, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { ArchiveReader, ReaderOrder } from '../../archive/reader.js';
import { separateEach, type Separated, type Unseparated } from '../../content/separator.js';
import { StoredContents, type DerivedCache } from '../../content/stored.js';
import { layoutsIn } from './layouts.js';

/** With fewer texts than this, starting a thread costs more than it saves. */
const WORTH_A_THREAD = 2000;

/** The thread posts each result to `port`, and stops at any message from it. */
export interface SeparationOrder {
  readonly archive: ReaderOrder;
  readonly all: readonly Unseparated[];
  readonly port: MessagePort;
}

/** Another thread begins at the end of the list. This one never waits for it, so nothing is lost if it fails. */
function* fromBothEnds(all: readonly Unseparated[], archive: ArchiveReader): Iterable<Separated> {
  const { port1: port, port2 } = new MessageChannel();
  const workerData: SeparationOrder = { archive: archive.order(), all: all.toReversed(), port: port2 };
  const file = new URL('separation-thread.js', import.meta.url);
  new Worker(file, { workerData, transferList: [port2] }).on('error', () => {});
  try {
    let left = all.length;
    for (const own of separateEach(all, archive, layoutsIn(archive))) {
      for (let next: Separated | undefined = own; next; next = receiveMessageOnPort(port)?.message as Separated) {
        yield next;
        left -= 1;
        if (left === 0) return;
      }
    }
  } finally {
    // To terminate a thread while it is inside SQLite's driver can end the whole process.
    port.postMessage('stop');
    port.close();
  }
}

export function contentsOf(archive: ArchiveReader, cache: DerivedCache): StoredContents {
  const readLayout = layoutsIn(archive);
  return new StoredContents(archive, {
    readLayout,
    cache,
    separateMany: (all) =>
      all.length < WORTH_A_THREAD ? separateEach(all, archive, readLayout) : fromBothEnds(all, archive),
  });
}
