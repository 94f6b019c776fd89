// What a source sees of the round: the log that it writes its results to, and the documents that they lead to.
import type { RoundWriter } from '../../archive/round-writer.js';
import type { ChunkStore } from '../../archive/stores/chunks.js';
import type { Queue } from '../../archive/stores/queue.js';
import type { ArchiveWriter } from '../../archive/writer.js';
import type { DocumentFact } from '../../model/facts.js';
import type { SearchLog } from '../../model/search-log.js';
import type { Documents } from '../../sources/source.js';
import type { Visitor } from '../../visit/visitor.js';
import type { Downloads } from './downloads.js';

export interface RoundParts {
  readonly archive: ArchiveWriter;
  readonly round: RoundWriter;
  readonly queue: Queue;
  readonly downloads: Downloads;
  readonly visitor: Visitor;
  readonly signal: AbortSignal;
}

/** Each entry is committed together with its new URLs' places in the queue. Only then do their downloads start. */
export function searchLogFor(
  chunks: ChunkStore,
  { archive, queue, downloads }: RoundParts,
  onRequests: (count: number) => void,
): SearchLog {
  return {
    chunks: () => chunks.chunks(),
    previousChunks: (back) => chunks.previousChunks(back),
    open: (chunk) => archive.commit(() => chunks.open(chunk)),
    record(chunk, entry): void {
      const queued = archive.commit(() => queue.add(chunks.record(chunk, entry)));
      downloads.add(queued);
      onRequests(entry.requests ?? 0);
    },
  };
}

export function documentsFor(
  chunks: ChunkStore,
  { archive, round, downloads, visitor, signal }: RoundParts,
  otherSearches: Documents['otherSearches'],
): Documents {
  const { urls, attempts, documents, replay } = archive;

  function lastDocumentOf(url: string): DocumentFact | undefined {
    const id = urls.idOf(url);
    const read = id === undefined ? undefined : attempts.lastRead(id);
    return read && documents.document(read.document);
  }

  return {
    visits: (awaited) => downloads.visits(awaited),
    async visited(awaited) {
      await Promise.all(downloads.visits(awaited));
      signal.throwIfAborted();
    },
    text(url) {
      const document = lastDocumentOf(url);
      return document && documents.text(document.text);
    },
    title: (url) => lastDocumentOf(url)?.title,
    outcome(url) {
      const id = urls.idOf(url);
      return (id === undefined ? undefined : round.outcomeOf(id)) ?? 'unknown';
    },
    otherSearches,
    countFormerResults: () => chunks.countFormerResults(),
    links(url) {
      const id = urls.idOf(url);
      const attempt = id === undefined ? undefined : attempts.furthest(id, round.id);
      if (!attempt) return undefined;
      const { finalUrl, document, failure } = attempt;
      return { finalUrl, links: document ? documents.links(document, finalUrl) : [], failure };
    },
    async absent() {
      await downloads.idle();
      signal.throwIfAborted();
      return chunks.absent();
    },
    async download(url) {
      const { bytes, absent, exchanges } = await visitor.download(url, (each) => replay.last(each, round.id));
      archive.commit(() => exchanges.forEach((exchange) => round.keep(exchange)));
      return absent ? 'absent' : bytes;
    },
  };
}
