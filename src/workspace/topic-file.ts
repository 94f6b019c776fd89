import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LowSync, type SyncAdapter } from 'lowdb';
import { holdsArchive } from '../archive/location.js';
import { replaceFile } from '../system/atomic-file.js';
import { InputError } from '../system/errors.js';
import { suggest } from '../system/nearest.js';
import { lineAt, parseJson, validated } from './faults.js';
import { LOST_LETTER, settingsText } from '../system/saved-text.js';
import { topicSchema } from './schema.js';
import type { Topic } from './topic.js';
import { archiveFolder, isTopicName, topicFile, topicsFolder, type Workspace } from './workspace.js';

const MAX_BYTES = 100e6;

/** A topic as its file has it, with no defaults filled in. */
export type WrittenTopic = Record<string, unknown>;

/** A file's text. One that is not Unicode is refused: the same bytes are other letters in each older encoding. */
export function unicodeIn(bytes: Buffer, file: string): string {
  const text = settingsText(bytes);
  const lost = isUtf8(bytes) ? -1 : text.indexOf(LOST_LETTER);
  // UTF-16 with no mark reads as a zero beside each Latin letter.
  const at = /^\0?[{\s]\0/.test(text) ? 0 : lost;
  if (at < 0) return text;
  throw new InputError(
    `${file} is not in UTF-8, so the letters in line ${lineAt(text, at)} cannot be read with certainty.`,
    'Save it with the encoding UTF-8. In Notepad, choose that under "Save as".',
  );
}

/** lowdb's own adapter never syncs, does not read UTF-16, and does not say where a fault is. */
export class DurableJson<T> implements SyncAdapter<T> {
  /** The text last read. */
  text = '';

  constructor(
    private readonly path: string,
    private readonly shownAs = path,
  ) {}

  read(): T | null {
    const size = statSync(this.path, { throwIfNoEntry: false })?.size;
    if (size === undefined) return null;
    if (size > MAX_BYTES) {
      throw new InputError(`${this.shownAs} is larger than 100 MB.`, 'Keep long lists of URLs in files of their own.');
    }
    this.text = unicodeIn(readFileSync(this.path), this.shownAs);
    return parseJson(this.text, this.shownAs) as T;
  }

  write(data: T): void {
    replaceFile(this.path, `${JSON.stringify(data, null, 2)}\n`);
  }
}

export function topicNames(workspace: Workspace): string[] {
  const folder = topicsFolder(workspace);
  const files = existsSync(folder) ? readdirSync(folder) : [];
  return files
    .flatMap((file) => (file.endsWith('.json') ? file.slice(0, -'.json'.length) : []))
    .filter(isTopicName)
    .sort();
}

const hasArchive = (workspace: Workspace, name: string): boolean =>
  isTopicName(name) && holdsArchive(archiveFolder(workspace, name));

/** The archives whose topic file was deleted or renamed, and which are therefore no longer collected. */
export function archivesWithoutTopic(workspace: Workspace): string[] {
  const folder = join(workspace.dir, 'archive');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.filter((name) => hasArchive(workspace, name) && !existsSync(topicFile(workspace, name))).sort();
}

/** The topics, and then the archives that have lost their topic. */
export const studyNames = (workspace: Workspace): string[] => [
  ...topicNames(workspace),
  ...archivesWithoutTopic(workspace),
];

function fileOf(workspace: Workspace, name: string): { db: LowSync<WrittenTopic>; file: DurableJson<WrittenTopic> } {
  const file = new DurableJson<WrittenTopic>(topicFile(workspace, name), `topics/${name}.json`);
  return { db: new LowSync(file, {}), file };
}

export function requireTopic(workspace: Workspace, name: string): void {
  if (existsSync(topicFile(workspace, name))) return;
  if (hasArchive(workspace, name)) {
    throw new InputError(
      `There is an archive "${name}", but no topic file topics/${name}.json, so nothing is collected for it.`,
      `Restore that file. If the study is over, move archive/${name} out of the workspace.`,
    );
  }
  const names = topicNames(workspace);
  const advice = names.length > 0 ? suggest(name, names) : `Define it with "topictrail new ${name}", or give --dir.`;
  throw new InputError(`There is no topic "${name}" in ${topicsFolder(workspace)}.`, advice);
}

/** A topic's file as it is written, whether or not it is a valid topic. */
export function readWrittenTopic(workspace: Workspace, name: string): { written: WrittenTopic; text: string } {
  requireTopic(workspace, name);
  const { db, file } = fileOf(workspace, name);
  db.read();
  return { written: db.data, text: file.text };
}

export function readTopic(workspace: Workspace, name: string): Topic {
  const { written, text } = readWrittenTopic(workspace, name);
  return { ...validated(topicSchema(workspace.engines), written, `topics/${name}.json`, text), name };
}

/** Every topic that can be read. Whoever needs to know of the others reads each by name. */
export const validTopics = (workspace: Workspace): Topic[] =>
  topicNames(workspace).flatMap((name) => {
    try {
      return readTopic(workspace, name);
    } catch {
      return [];
    }
  });

/** Checks a topic and writes it, whole or not at all, over any that has its name. */
export function writeTopic(workspace: Workspace, name: string, written: WrittenTopic): Topic {
  const definition = validated(topicSchema(workspace.engines), written, `The topic "${name}"`);
  const { db } = fileOf(workspace, name);
  db.data = written;
  db.write();
  return { ...definition, name };
}
