import { Option, type Command } from 'commander';
import { REPORT_FORMATS } from '../../report/formats.js';
import type { ReportFlags } from '../commands/report.js';
import { examples } from '../help.js';
import { withViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

function addReport(program: Command): void {
  const command = program
    .command('report')
    .description("write the study's results")
    .argument('<name>', 'the topic')
    .addOption(new Option('--format <format>', "the default is --out's extension, or text").choices(REPORT_FORMATS))
    .option('--out <file>', 'write to this file (default: standard output)')
    .option('--figures <folder>', 'also write each chart there as SVG, with its numbers as CSV');
  withViewFlags(command)
    .addHelpText(
      'after',
      examples(
        'report bees',
        'report bees --out bees.html',
        'report bees --type html --by url --figures paper/figures',
      ),
    )
    .action(async (name: string, flags: ReportFlags) => {
      const { reportCommand } = await import('../commands/report.js');
      await reportCommand(workspaceOf(command), name, flags);
    });
}

export function addReporting(program: Command): void {
  addReport(program);
}
