import { once } from 'node:events';
import { extname } from 'node:path';
import type { Study } from '../analysis/study.js';
import type { Table } from '../analysis/tables/table.js';
import { exportTable } from '../publish/export.js';
import { FORMATS, FORMAT_NAMES, formatOf, type TableFormat } from '../sheets/writers/catalog.js';
import { saveFile } from '../system/atomic-file.js';
import { InputError } from '../system/errors.js';
import { interruptibly } from './exit.js';
import { print, say } from './output.js';

interface OutputFlags {
  readonly format?: TableFormat;
  readonly out?: string;
}

/** Extensions that promise something which no format here gives. */
const MISLEADING = /^\.(?:xls|ods|docx?|odt|rtf|tex|png|svg|json|tsv|html?|pdf|gz|zip)$/i;

function formatFor(out = ''): TableFormat {
  if (!MISLEADING.test(extname(out))) return formatOf(out) ?? 'csv';
  throw new InputError(`No format has the extension ${extname(out)}.`, `Choose from ${FORMAT_NAMES.join(', ')}.`);
}

/** Writes a table to the file that `--out` names, or to standard output. */
export async function writeTable(study: Study, table: Table, flags: OutputFlags): Promise<void> {
  const { out = '-', format = formatFor(out) } = flags;
  const pieces = exportTable(study, table, format);
  if (out !== '-') {
    await interruptibly(`${out} was not written.`, (signal) => saveFile(out, pieces, signal));
    return say(`Wrote ${out}.`);
  }
  const { stdout } = process;
  if (stdout.isTTY && FORMATS[format].binary) {
    throw new InputError(`A terminal cannot show ${format}.`, `Add --out ${table.name}.${format}`);
  }
  for await (const piece of pieces) {
    if (stdout.isTTY) print(String(piece).replace(/\n$/, ''));
    else if (!stdout.write(piece)) await once(stdout, 'drain');
  }
}
