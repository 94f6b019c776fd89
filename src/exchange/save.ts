import { createWriteStream } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { InputError } from '../model/errors.js';

export type Content = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

/** Writes a file whole or not at all: after a failure, any file that had its name is as it was. */
export async function save(file: string, content: Content, signal?: AbortSignal): Promise<void> {
  const [existing, folder] = await Promise.all([file, dirname(file)].map((path) => stat(path).catch(() => undefined)));
  if (existing?.isDirectory()) throw new InputError(`${file} is a folder.`, 'Name a file in it.');
  if (!folder?.isDirectory()) throw new InputError(`There is no folder ${dirname(file)}.`, 'Make it first.');
  // A pipe or a device must be written to, not replaced.
  if (existing && !existing.isFile()) return pipeline(content, createWriteStream(file), { signal });

  const target = existing ? await realpath(file) : file;
  const draft = `${target}.${process.pid}.part`;
  try {
    await pipeline(content, createWriteStream(draft, { flush: true }), { signal });
    await rename(draft, target);
  } finally {
    await rm(draft, { force: true });
  }
}
