import { once } from 'node:events';
import { TABLES, tableNamed } from '../../analysis/tables/catalog.js';
import { exportTable } from '../../exchange/export.js';
import { FORMATS, formatOf, type Format } from '../../exchange/formats/catalog.js';
import { save } from '../../exchange/save.js';
import { InputError } from '../../model/errors.js';
import { withStudy } from '../../study/open-study.js';
import type { Workspace } from '../../topic/workspace.js';
import { print, say } from '../output.js';
import { viewOf, type ViewFlags } from '../view-flags.js';

export interface ExportFlags extends ViewFlags {
  readonly format?: Format;
  readonly out?: string;
}

export function listTables(): void {
  const width = Math.max(...TABLES.map(({ name }) => name.length));
  print(`${'Table'.padEnd(width)}  A row for each`);
  for (const { name, rowFor } of TABLES) print(`${name.padEnd(width)}  ${rowFor}`);
}

async function toStandardOutput(pieces: AsyncIterable<string | Uint8Array>): Promise<void> {
  for await (const piece of pieces) {
    if (process.stdout.isTTY) print(String(piece).replace(/\n$/, ''));
    else if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
  }
}

export async function exportCommand(
  workspace: Workspace,
  name: string | undefined,
  tableName: string | undefined,
  flags: ExportFlags,
): Promise<void> {
  if (name === undefined || tableName === undefined) {
    const names = TABLES.map((table) => table.name).join(', ');
    throw new InputError('Name a topic and a table: "topictrail export NAME TABLE".', `The tables are: ${names}.`);
  }
  const table = tableNamed(tableName);
  const out = flags.out === '-' ? undefined : flags.out;
  const format = flags.format ?? formatOf(out ?? '') ?? 'csv';
  if (out === undefined && FORMATS[format].binary && process.stdout.isTTY) {
    throw new InputError(`A terminal cannot show ${format}.`, `Add --out ${tableName}.${format}`);
  }
  await withStudy(workspace, name, async (open) => {
    const pieces = exportTable(open.study(viewOf(flags)), table, format);
    if (out === undefined) return toStandardOutput(pieces);
    await save(out, pieces);
    say(`Wrote ${out}.`);
  });
}
