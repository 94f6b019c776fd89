import { realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { InputError } from '../system/errors.js';

export type Content = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** Writes a file whole or not at all: after a failure, any file that had its name is as it was. */
export async function save(file: string, content: Content, signal?: AbortSignal): Promise<void> {
  const [existing, folder] = await Promise.all([file, dirname(file)].map((path) => stat(path).catch(() => undefined)));
  if (existing?.isDirectory()) throw new InputError(`${file} is a folder.`, 'Name a file in it.');
  if (!folder?.isDirectory()) throw new InputError(`There is no folder ${dirname(file)}.`, 'Make it first.');
  // The content is always ended before this returns, so that its query no longer holds the database.
  async function* pieces(): AsyncIterable<string | Uint8Array> {
    for await (const piece of content) {
      signal?.throwIfAborted();
      yield piece;
    }
  }
  // A pipe or a device must be written to, not replaced.
  if (existing && !existing.isFile()) return writeFile(file, pieces());

  const target = existing ? await realpath(file) : file;
  const draft = `${target}.${process.pid}.part`;
  try {
    await writeFile(draft, pieces(), { flush: true });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
