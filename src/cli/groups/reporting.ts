import { Option, type Command } from 'commander';
import { REPORT_FORMATS } from '../../report/formats.js';
import type { ReportFlags } from '../commands/report.js';
import type { ServeFlags } from '../commands/serve.js';
import { examples } from '../help.js';
import { numberFlag, withDynamicsFlags, withViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

const withReportFlags = (command: Command): Command =>
  withDynamicsFlags(withViewFlags(command)).option(
    '--dynamics',
    'include every measure of dynamics, however large the study',
  );

function addReport(program: Command): void {
  const command = program
    .command('report')
    .description("write the study's results")
    .argument('<name>', 'the topic')
    .addOption(new Option('--format <format>', "the default is --out's extension, or text").choices(REPORT_FORMATS))
    .option('--out <file>', 'write to this file (default: standard output)')
    .option('--figures <folder>', 'also write each chart there as SVG, with its numbers as CSV');
  withReportFlags(command)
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

function addServe(program: Command): void {
  const port = numberFlag(
    'Write a number from 0 to 65535.',
    (value) => Number.isInteger(value) && value >= 0 && value < 65_536,
  );
  const command = program
    .command('serve')
    .description('browse studies, URLs and changes, on this machine only')
    .argument('[name]', 'the topic to open at')
    .option('--port <port>', 'listen on this port, or 0 for any (default: 8735, or any if that is taken)', port);
  withReportFlags(command)
    .addHelpText('after', examples('serve', 'serve bees --port 8080 --by url'))
    .action(async (name: string | undefined, flags: ServeFlags) => {
      const { serveCommand } = await import('../commands/serve.js');
      await serveCommand(workspaceOf(command), name, flags);
    });
}

export function addReporting(program: Command): void {
  addReport(program);
  addServe(program);
}
