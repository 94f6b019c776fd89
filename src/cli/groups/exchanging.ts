import { Option, type Command } from 'commander';
import { FORMAT_NAMES } from '../../exchange/formats/catalog.js';
import type { ExportFlags } from '../commands/export.js';
import { examples } from '../help.js';
import { withViewFlags } from '../view-flags.js';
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
  withViewFlags(command)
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

export function addExchanging(program: Command): void {
  addExport(program);
}
