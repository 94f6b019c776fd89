import type { ArchiveWriter } from '../../archive/writer.js';
import type { Reading } from '../../archive/attempts.js';
import { Replay } from '../../archive/replay.js';
import type { Documents } from '../../sources/source.js';
import type { Visitor } from '../../visit/visitor.js';
import type { Downloads } from './downloads.js';

interface Parts {
  readonly archive: ArchiveWriter;
  readonly round: number;
  readonly downloads: Downloads;
  readonly visitor: Visitor;
}

/** The topic's own documents, as the source with this id may see them. */
export function documentsFor(source: number, { archive, round, downloads, visitor }: Parts): Documents {
  const { urls, attempts, documents } = archive;
  const replay = new Replay(archive.db, archive.dir);

  function reading(url: string): Reading | undefined {
    const id = urls.idOf(url);
    return id === undefined ? undefined : attempts.lastReading(id);
  }

  return {
    visited: (awaited) => downloads.awaited(awaited),
    text(url) {
      const read = reading(url);
      return read && documents.text(documents.document(read.document).text);
    },
    title(url) {
      const read = reading(url);
      return read && documents.document(read.document).title;
    },
    links(url) {
      const tried = attempts.furthest(urls.idOf(url) ?? 0, round);
      if (!tried) return undefined;
      const { finalUrl, document, failure } = tried;
      return { finalUrl, links: document ? documents.links(document, finalUrl) : [], failure: failure ?? undefined };
    },
    async absent() {
      await downloads.idle();
      return archive.observations.absentFrom(round, source);
    },
    async download(url) {
      archive.commit();
      const { bytes, absent, exchanges } = await visitor.download(url, (each) => replay.last(each, round));
      archive.commit(() => exchanges.forEach((exchange) => archive.evidence.keep(round, exchange)));
      return absent ? 'absent' : bytes;
    },
  };
}
