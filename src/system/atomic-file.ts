// Every file and folder that must appear whole or not at all is written here. The content goes to a draft beside the
// target, and one rename then gives it the target's name. `Draft` does this; the functions are its common uses.
import { hash } from 'node:crypto';
import { closeSync, fsyncSync, mkdirSync, openSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { realpath, stat, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { InputError, errorCode } from './errors.js';

/** A file's content, in pieces. */
export type Content = AsyncIterable<string | Uint8Array> | Iterable<string | Uint8Array>;

export interface NamedContent {
  /** A path inside a folder or a ZIP file. */
  readonly name: string;
  readonly content: Content;
}

/** Drafts are named after their process, and after its computer, since a folder may be shared. */
const DRAFT_MARK = `topictrail-${hash('sha256', hostname()).slice(0, 6)}`;
/** SQLite keeps files of its own beside a database. */
const DRAFT_ENDING = new RegExp(`\\.${DRAFT_MARK}-(\\d+)\\.part(?:-journal|-wal|-shm)?$`);

/** Makes a new or renamed file's name survive a power cut. */
export function syncFolder(dir: string): void {
  let folder: number | undefined;
  try {
    folder = openSync(dir, 'r');
    fsyncSync(folder);
  } catch {
    // Windows and some network file systems cannot sync a folder.
  } finally {
    if (folder !== undefined) closeSync(folder);
  }
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

/** Removes the drafts that killed commands left in a folder, and any that `isOwn` picks. */
export function removeLeftDrafts(folder: string, isOwn: (name: string) => boolean = () => false): void {
  try {
    for (const name of readdirSync(folder)) {
      const pid = DRAFT_ENDING.exec(name)?.[1];
      if (pid === undefined || (!isOwn(name) && isRunning(Number(pid)))) continue;
      rmSync(join(folder, name), { recursive: true, force: true });
    }
  } catch {
    // A draft that cannot be removed does no harm, and must not hide the error that stopped the writing.
  }
}

/** A file or folder that is being written, and takes the target's place only when it is committed. */
export class Draft {
  /** Where to write. Nothing is there at first. */
  readonly path: string;
  private readonly target: string;

  constructor(target: string) {
    this.target = resolve(target);
    this.path = `${this.target}.${DRAFT_MARK}-${process.pid}.part`;
    this.discard();
  }

  commit(): void {
    renameSync(this.path, this.target);
    syncFolder(dirname(this.target));
  }

  /** Removes this draft, unless it was committed, and any that killed commands left beside it. */
  discard(): void {
    removeLeftDrafts(dirname(this.path), (name) => name.startsWith(basename(this.path)));
  }
}

/** Lets `write` make a file or a folder at the path that it is given, which becomes `target` if `write` succeeds. */
export async function withDraft<T>(target: string, write: (path: string) => Promise<T>): Promise<T> {
  const draft = new Draft(target);
  try {
    const result = await write(draft.path);
    draft.commit();
    return result;
  } finally {
    draft.discard();
  }
}

/** Replaces one of our own small files, and makes its folder if need be. */
export function replaceFile(path: string, content: string, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = new Draft(path);
  try {
    writeFileSync(draft.path, content, { flush: true, mode });
    draft.commit();
  } finally {
    draft.discard();
  }
}

/** The content is always ended when the writing stops, so that a query behind it no longer holds its database. */
async function* untilAborted(content: Content, signal?: AbortSignal): AsyncIterable<string | Uint8Array> {
  for await (const piece of content) {
    signal?.throwIfAborted();
    yield piece;
  }
}

/** Writes a file of any size, at a path that the user gave. After a failure, any file of that name is as it was. */
export async function saveFile(file: string, content: Content, signal?: AbortSignal): Promise<void> {
  const existing = await stat(file).catch(() => undefined);
  const folder = await stat(dirname(file)).catch(() => undefined);
  if (existing?.isDirectory()) throw new InputError(`${file} is a folder.`, 'Name a file in it.');
  if (!folder?.isDirectory()) throw new InputError(`There is no folder ${dirname(file)}.`, 'Make it first.');

  const pieces = untilAborted(content, signal);
  // A pipe or a device must be written to, not replaced.
  if (existing && !existing.isFile()) return writeFile(file, pieces);
  const target = existing ? await realpath(file) : file;
  await withDraft(target, (path) => writeFile(path, pieces, { flush: true }));
}

/** Writes a new folder with all its files. */
export async function saveFolder(
  folder: string,
  files: AsyncIterable<NamedContent>,
  signal?: AbortSignal,
): Promise<void> {
  await withDraft(folder, async (path) => {
    for await (const { name, content } of files) {
      const file = join(path, name);
      mkdirSync(dirname(file), { recursive: true });
      await writeFile(file, untilAborted(content, signal), { flush: true });
    }
  });
}
