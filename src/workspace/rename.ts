import { existsSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { lock } from '../archive/lock.js';
import { syncFolder } from '../system/atomic-file.js';
import { InputError } from '../system/errors.js';
import { judgementsFiles } from './judgements/read.js';
import { archivesWithoutTopic, requireTopic, studyNames } from './topic-file.js';
import { archiveFolder, cacheFile, topicFile, topicsFolder, type Workspace } from './workspace.js';

/** Whether a rename was stopped after the archive had moved. The topic's file moves last. */
const wasBegun = (workspace: Workspace, name: string, next: string): boolean =>
  archivesWithoutTopic(workspace).includes(next) && !existsSync(archiveFolder(workspace, name));

function requireFree(workspace: Workspace, name: string, next: string): void {
  // On macOS and Windows, names that differ only in letter case are one file.
  const taken = studyNames(workspace).find((other) => other !== name && other.toLowerCase() === next.toLowerCase());
  if (next === name) throw new InputError(`The topic is already named "${name}".`);
  if (taken) throw new InputError(`There is already a topic or an archive "${taken}".`, 'Choose another name.');
  const isOnlyCase = next.toLowerCase() === name.toLowerCase();
  if (!isOnlyCase && existsSync(archiveFolder(workspace, next))) {
    throw new InputError(`archive/${next} is in the way.`, 'Move it, or choose another name.');
  }
  const [stray] = isOnlyCase ? [] : judgementsFiles(workspace, next);
  if (stray) throw new InputError(`topics/${stray} is in the way.`, 'Move it, or choose another name.');
}

function moveArchive(from: string, to: string): void {
  // This refuses while a round runs. Windows cannot move a folder with an open file, so the lock is freed first.
  lock(from)();
  renameSync(from, to);
  syncFolder(dirname(to));
}

function removeCaches(workspace: Workspace, name: string): void {
  const folder = cacheFile(workspace, '');
  const files = existsSync(folder) ? readdirSync(folder) : [];
  for (const file of files.filter((each) => each.startsWith(`${name}.`))) rmSync(join(folder, file), { force: true });
}

/** Renames a topic with its archive and its judgements. If it is stopped halfway, the same call finishes it. */
export function renameTopic(workspace: Workspace, name: string, next: string): void {
  requireTopic(workspace, name);
  const nextFile = topicFile(workspace, next);
  if (!wasBegun(workspace, name, next)) requireFree(workspace, name, next);

  const archive = archiveFolder(workspace, name);
  if (existsSync(archive)) moveArchive(archive, archiveFolder(workspace, next));
  const folder = topicsFolder(workspace);
  for (const file of judgementsFiles(workspace, name)) {
    renameSync(join(folder, file), join(folder, next + file.slice(name.length)));
  }
  renameSync(topicFile(workspace, name), nextFile);
  syncFolder(folder);
  removeCaches(workspace, name);
}
