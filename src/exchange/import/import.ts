import { readTopic } from '../../topic/topic-file.js';
import type { Workspace } from '../../topic/workspace.js';
import { importTables } from './import-tables.js';
import type { ImportOptions, ImportResult } from './imported.js';

/** Adds rounds to a topic from tables of observations. */
export async function importFiles(
  workspace: Workspace,
  name: string,
  files: readonly string[],
  options: ImportOptions = {},
): Promise<ImportResult> {
  return importTables(workspace, readTopic(workspace, name), files, options);
}
