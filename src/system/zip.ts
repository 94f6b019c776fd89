import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import type { NamedContent } from './atomic-file.js';

export interface ZipEntry extends NamedContent {
  /** Leaves it uncompressed, so that a reader can seek in it. */
  readonly stored?: boolean;
}

/** A ZIP file of any size, in pieces. The next entry is asked for only when the last has been read to its end. */
export async function* zipped(entries: AsyncIterable<ZipEntry> | Iterable<ZipEntry>): AsyncIterable<Uint8Array> {
  const zip = new ZipFile();
  const output = zip.outputStream as Readable;
  let input: Readable | undefined;
  async function feed(): Promise<void> {
    for await (const { name, content, stored } of entries) {
      if (output.destroyed) return;
      input = Readable.from(content, { objectMode: false });
      zip.addReadStream(input, name, { compressionLevel: stored ? 0 : 4 });
      await finished(input);
    }
    zip.end();
  }
  const fail = (error: Error): unknown => output.destroy(error);
  zip.on('error', fail);
  const feeding = feed().catch(fail);
  try {
    yield* output;
  } finally {
    // A reader that stops early must leave no entry half read.
    input?.destroy();
    await feeding;
  }
}
