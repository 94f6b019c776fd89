import {
  existsSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  realpathSync,
  renameSync,
  statSync,
  utimesSync,
} from 'node:fs';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { ArchiveBackup } from '../archive/backup.js';
import { ArchiveReader } from '../archive/reader.js';
import { InputError, RunError } from '../system/errors.js';
import { judgementsFiles } from '../workspace/judgements/read.js';
import { readTopic } from '../workspace/topic-file.js';
import type { Topic } from '../workspace/topic.js';
import { archiveFolder, type Workspace } from '../workspace/workspace.js';
import { saveFile } from '../system/atomic-file.js';

export interface Backup {
  /** Absent if the topic has no archive yet. */
  readonly archive: ArchiveBackup | undefined;
  readonly rounds: number;
  /** The label of a round that was unfinished, and can be finished from the backup. */
  readonly openRound: string | undefined;
  /** What was not copied, in sentences for people. */
  readonly notices: readonly string[];
}

/** What the archive's own backup covers, or what only a running process needs. */
const NOT_PLAIN = /^archive\/[^/]+\/(?:record\.sqlite.*|warc\/.*|[^/]*lock[^/]*)$|\.part$/;

/** The files in a folder and all below it, or the file itself, as paths from `dir`. Hidden files are left out. */
function filesUnder(dir: string, path: string): string[] {
  const stats = statSync(join(dir, path), { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : [];
  const names = readdirSync(join(dir, path)).filter((name) => !name.startsWith('.'));
  return names.sort().flatMap((name) => filesUnder(dir, `${path}/${name}`));
}

/** The researcher's own files that a topic needs, as paths from the workspace, and those that lie outside it. */
function filesOf(workspace: Workspace, { name, sources }: Topic): { inside: string[]; outside: string[] } {
  const { dir } = workspace;
  const inside = [`${name}.json`, ...judgementsFiles(workspace, name)].map((file) => `topics/${file}`);
  const outside: string[] = [];
  for (const written of sources.flatMap(({ files }) => (Array.isArray(files) ? (files as string[]) : []))) {
    const path = relative(dir, resolve(dir, written)).replaceAll(sep, '/');
    if (isAbsolute(written) || /^(?:\.\.(?:\/|$)|$)/.test(path)) outside.push(written);
    else inside.push(...filesUnder(dir, path));
  }
  return { inside: [...new Set(inside)], outside };
}

async function copyPlain(from: string, to: string): Promise<void> {
  const content = readFileSync(from);
  if (existsSync(to) && readFileSync(to).equals(content)) return;
  mkdirSync(dirname(to), { recursive: true });
  await saveFile(to, [content]);
  if (!readFileSync(to).equals(content)) throw new RunError(`${to} differs from what was written.`, 'Check the disk.');
  // A list of saved results is dated by its file.
  const { atime, mtime } = statSync(from);
  utimesSync(to, atime, mtime);
}

function requireElsewhere({ dir }: Workspace, to: string): void {
  const real = (path: string): string =>
    existsSync(path) ? realpathSync(path) : join(real(dirname(path)), path.slice(dirname(path).length));
  const here = real(dir);
  const there = real(to);
  if (there === here || ['archive', 'topics'].some((part) => (there + sep).startsWith(join(here, part) + sep))) {
    throw new InputError(
      `${to} is the workspace itself, or part of it.`,
      'Name a folder elsewhere, best on another disk.',
    );
  }
  if (statSync(to, { throwIfNoEntry: false })?.isFile()) throw new InputError(`${to} is a file.`, 'Name a folder.');
}

/**
 * Copies a topic into another folder, which is then a workspace itself. It works during a round. Keys are not copied.
 */
export async function backUp(
  workspace: Workspace,
  name: string,
  folder: string,
  signal?: AbortSignal,
): Promise<Backup> {
  const copy = { ...workspace, dir: resolve(folder) };
  requireElsewhere(workspace, copy.dir);
  const { inside, outside } = filesOf(workspace, readTopic(workspace, name));
  const notices = outside.map((file) => `${file} is not named by a path inside the workspace, and was not copied.`);

  const original = new ArchiveReader(archiveFolder(workspace, name));
  try {
    const archive = await original.backUpTo(archiveFolder(copy, name), signal);
    const beside = filesUnder(workspace.dir, `archive/${name}`).filter((path) => !NOT_PLAIN.test(path));
    for (const path of [...inside, ...beside]) await copyPlain(join(workspace.dir, path), join(copy.dir, path));
    // Left under its name it would still be applied, and the backup would give other tables.
    for (const file of judgementsFiles(copy, name).filter((each) => !inside.includes(`topics/${each}`))) {
      const path = join(copy.dir, 'topics', file);
      renameSync(path, `${path}.removed`);
    }
    return { archive, rounds: original.rounds.length, openRound: original.openRound?.label, notices };
  } finally {
    original.close();
  }
}
