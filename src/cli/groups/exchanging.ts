import { Option, type Command } from 'commander';
import { FORMAT_NAMES } from '../../exchange/formats/catalog.js';
import { DATE_ORDERS } from '../../sheets/dates.js';
import type { ExportFlags } from '../commands/export.js';
import type { ImportFlags } from '../commands/import.js';
import { examples } from '../help.js';
import { withDynamicsFlags, withViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

function addExport(program: Command): void {
  const command = program
    .command('export')
    .description('write one of the tables')
    .argument('[name]', 'the topic')
    .argument('[table]', 'such as observations, classes or cohorts: see --list')
    .addOption(new Option('--format <format>', "the default is --out's extension, or csv").choices(FORMAT_NAMES))
    .option('--out <file>', 'write to this file (default: standard output)')
    .option('--list', 'list the tables');
  withDynamicsFlags(withViewFlags(command))
    .addHelpText(
      'after',
      examples('export --list', 'export bees cohorts --type html', 'export bees observations --out bees.csv'),
    )
    .action(async (name: string | undefined, table: string | undefined, flags: ExportFlags & { list?: boolean }) => {
      const { exportCommand, listTables } = await import('../commands/export.js');
      if (flags.list) listTables();
      else await exportCommand(workspaceOf(command), name, table, flags);
    });
}

function addImport(program: Command): void {
  program
    .command('import')
    .description('add past rounds from tables of observations, or a round from WARC or WACZ files')
    .argument('<name>', 'the topic')
    .argument('<files...>', 'CSV, TSV, XLSX or JSON Lines with the columns round, url and outcome; or WARC or WACZ')
    .option('--label <label>', 'the label of the round, where the files do not name it')
    .addOption(new Option('--dates <order>', 'how to read a date such as 03/04/2025').choices(DATE_ORDERS))
    .addHelpText(
      'after',
      examples('import bees history.xlsx', 'import bees crawl-1.warc.gz crawl-2.warc.gz --label 2019'),
    )
    .action(async (name: string, files: string[], flags: ImportFlags, command: Command) => {
      const { importCommand } = await import('../commands/import.js');
      await importCommand(workspaceOf(command), name, files, flags);
    });
}

export function addExchanging(program: Command): void {
  addImport(program);
  addExport(program);
}
