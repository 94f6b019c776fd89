import { buffer } from 'node:stream/consumers';
import yauzl from 'yauzl';
import { readFileSync } from 'node:fs';
import { exportTable } from '../../src/publish/export.js';
import type { TableFormat } from '../../src/sheets/writers/catalog.js';
import { importFiles } from '../../src/rounds/import/import.js';
import type { ImportOptions } from '../../src/rounds/import/imported.js';
import { saveFile } from '../../src/system/atomic-file.js';
import type { View } from '../../src/analysis/study.js';
import { tableNamed } from '../../src/analysis/tables/catalog.js';
import { withStudy } from '../../src/workspace/open-study.js';
import { archiveFolder, workspaceAt } from '../../src/workspace/workspace.js';
import { rowsOf } from './archive.js';
import { cli } from './cli.js';

/** A workspace with the topic `bees`, driven through the library. */
export function beesWorkspace(topic: object = {}) {
  const space = cli();
  const workspace = workspaceAt(space.dir);
  space.topic('bees', { query: 'bees', sources: [], ...topic });
  const rows = (table: string, view: View = {}, name = 'bees') =>
    withStudy(workspace, name, (open) => rowsOf(open.study(view), table));
  return {
    ...space,
    workspace,
    archive: archiveFolder(workspace, 'bees'),
    rows,
    /** A table's chosen columns, a sorted line to each row. */
    lines: async (table: string, columns: string, view: View = {}, name = 'bees') =>
      (await rows(table, view, name))
        .map((row) =>
          columns
            .split(' ')
            .flatMap((column) => row[column] ?? [])
            .join(' '),
        )
        .sort(),
    import: (content: string | Uint8Array, options: ImportOptions = {}, file = 'in.csv') =>
      importFiles(workspace, 'bees', [space.write(file, content)], options),
    async exported(table: string, format: TableFormat) {
      const file = space.write(`out.${format}`, '');
      await withStudy(workspace, 'bees', (open) =>
        saveFile(file, exportTable(open.study(), tableNamed(table), format)),
      );
      return readFileSync(file);
    },
  };
}

export async function unzipped(bytes: Buffer) {
  const zip = await yauzl.fromBufferPromise(bytes);
  const files: Record<string, Buffer> = {};
  for await (const entry of zip.eachEntry())
    files[entry.fileName] = await buffer(await zip.openReadStreamPromise(entry));
  return files;
}
