import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { ArchiveReader } from './reader.js';

/** With fewer URLs times rounds than this, starting a thread costs more than it saves. */
const WORTH_A_THREAD = 50_000;

/** The digest of the first rounds. It takes as long as a report's own scan, so a large study's is made beside it. */
export async function digestAside(snapshot: ArchiveReader, roundCount: number): Promise<string> {
  const { db, dir } = snapshot;
  const urls = db.prepare<[], number | null>('SELECT max(id) FROM urls').pluck().get() ?? 0;
  if (urls * roundCount < WORTH_A_THREAD) return snapshot.digest(roundCount);

  const worker = new Worker(new URL('digest-thread.js', import.meta.url), { workerData: { dir, roundCount } });
  const [seen] = (await once(worker, 'message').catch(() => [])) as [{ stamp: string; digest: string }?];
  // The thread saw the archive a moment later, when more may have been written to it.
  return seen?.stamp === snapshot.revision() ? seen.digest : snapshot.digest(roundCount);
}
