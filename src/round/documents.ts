import type { Archive } from '../archive/archive.js';
import type { Reading } from '../archive/attempts.js';
import type { Documents } from '../sources/source.js';
import type { Visitor } from '../visit/visitor.js';
import type { Downloads } from './downloads.js';

interface Parts {
  readonly archive: Archive;
  readonly round: number;
  readonly downloads: Downloads;
  readonly visitor: Visitor;
}

/** The topic's own documents, as the source with this id may see them. */
export function documentsFor(source: number, { archive, round, downloads, visitor }: Parts): Documents {
  const { urls, attempts, documents } = archive;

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
      const read = reading(url);
      if (read?.round !== round) return undefined;
      return { finalUrl: read.finalUrl, links: documents.links(read.document, read.finalUrl) };
    },
    async absent() {
      await downloads.idle();
      return archive.observations.absentFrom(round, source);
    },
    async download(url) {
      const { bytes, exchanges } = await visitor.download(url);
      archive.commit(() => exchanges.forEach((exchange) => archive.evidence.keep(round, exchange)));
      return bytes;
    },
  };
}
