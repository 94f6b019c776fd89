// `import` adds rounds that were made elsewhere. Either kind is stored whole or not at all.
//   import-tables.ts  reads tables twice: survey.ts checks every row and dates the rounds, and then table-rounds.ts
//                     starts the rounds and row-writer.ts stores the rows.
//   import-warcs.ts   copies another tool's captures into our evidence (warc/), and then judges each URL.
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { requireTools } from '../../visit/tools.js';
import { InputError } from '../../system/errors.js';
import { readTopic } from '../../workspace/topic-file.js';
import type { Workspace } from '../../workspace/workspace.js';
import { warcFilesIn, type WarcFile } from './warc/files.js';
import type { ImportOptions, ImportResult } from './imported.js';

/** A folder stands for the WARC and WACZ files in it, since a crawl may have thousands and Windows expands no `*`. */
function filesAt(path: string): string[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /^[^.].*\.(?:warc(?:\.gz)?|wacz)$/i.test(name));
  if (names.length > 0) return names.sort().map((name) => join(path, name));
  throw new InputError(`The folder ${path} holds no WARC or WACZ file.`, 'Name the files themselves.');
}

/** Adds rounds to a topic from tables of observations, or one round from WARC and WACZ files. */
export async function importFiles(
  workspace: Workspace,
  name: string,
  paths: readonly string[],
  options: ImportOptions = {},
): Promise<ImportResult> {
  const topic = readTopic(workspace, name);
  const tables: string[] = [];
  const warcs: WarcFile[] = [];
  for (const file of paths.flatMap(filesAt)) {
    const found = await warcFilesIn(file);
    if (found.length === 0) tables.push(file);
    warcs.push(...found);
  }
  if (warcs.length === 0) return (await import('./import-tables.js')).importTables(workspace, topic, tables, options);
  if (tables.length > 0) {
    throw new InputError(`${tables[0]} is no web archive, unlike ${warcs[0]?.name}.`, 'Import each kind by itself.');
  }
  await requireTools({ ocr: topic.ocr }, workspace.env);
  return (await import('./import-warcs.js')).importWarcs(workspace, topic, warcs, options);
}
