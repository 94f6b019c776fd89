import type { Command } from 'commander';
import { TABLES, tableNamed } from '../../analysis/tables/catalog.js';
import { InputError } from '../../system/errors.js';
import { withStudy } from '../../workspace/open-study.js';
import { print } from '../output.js';
import { writeTable, type OutputFlags } from '../table-output.js';
import { viewOf, type ViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

function listTables(): void {
  const width = Math.max(...TABLES.map(({ name }) => name.length));
  print(`${'Table'.padEnd(width)}  A row for each`);
  for (const { name, rowFor } of TABLES) print(`${name.padEnd(width)}  ${rowFor}`);
}

export async function exportCommand(
  name: string | undefined,
  tableName: string | undefined,
  flags: ViewFlags & OutputFlags & { readonly list?: boolean },
  command: Command,
): Promise<void> {
  if (flags.list) return listTables();
  if (name === undefined || tableName === undefined) {
    const names = TABLES.map((table) => table.name).join(', ');
    throw new InputError('Name a topic and a table: "topictrail export NAME TABLE".', `The tables are: ${names}.`);
  }
  const table = tableNamed(tableName);
  await withStudy(workspaceOf(command), name, (open) => writeTable(open.study(viewOf(flags)), table, flags));
}
