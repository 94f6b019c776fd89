import type { Table } from '../../analysis/tables/table.js';
import { InputError } from '../../system/errors.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { outFlag, tableFormatFlag } from '../flags.js';
import { aligned, print } from '../output.js';
import { viewOf, withDynamicsFlags, withViewFlags } from '../view-flags.js';

function listTables(tables: readonly Table[]): void {
  const rows = tables.map(({ name, rowFor }) => [name, rowFor]);
  print(aligned([['Table', 'A row for each'], ...rows]).join('\n'));
}

export function addExport(program: Program): void {
  const command = program.command('export').addOption(tableFormatFlag()).addOption(outFlag());
  withDynamicsFlags(withViewFlags(command))
    .description('write one of the tables')
    .usage('[options] <name> <table>')
    .argument('[name]', 'the topic')
    .argument('[table]', 'such as observations, classes or cohorts: see --list')
    .option('--list', 'list the tables')
    .addHelpText(
      'after',
      examples('export --list', 'export bees cohorts --type html', 'export bees observations --out bees.xlsx'),
    )
    .action(async (name, tableName, flags) => {
      const { TABLES, tableNamed } = await import('../../analysis/tables/catalog.js');
      const { withStudy } = await import('../../workspace/open-study.js');
      const { writeTable } = await import('../table-output.js');
      if (flags.list) return listTables(TABLES);
      if (name === undefined || tableName === undefined) {
        const names = TABLES.map((table) => table.name).join(', ');
        throw new InputError('Name a topic and a table: "topictrail export NAME TABLE".', `The tables are: ${names}.`);
      }
      const table = tableNamed(tableName);
      await withStudy(await workspaceOf(program), name, (open) => writeTable(open.study(viewOf(flags)), table, flags));
    });
}
