import { Option, type Command } from 'commander';
import { REPORT_FORMATS } from '../../report/formats.js';
import { days, numberFlag, port, withOutputFlags } from '../flags.js';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';
import { withDynamicsFlags, withViewFlags } from '../view-flags.js';

const withReportFlags = (command: Command): Command =>
  withDynamicsFlags(withViewFlags(command)).option(
    '--dynamics',
    'include every measure of dynamics, however large the study',
  );

const positive = numberFlag('Write a number above 0.', (value) => value > 0);
const shape = numberFlag('Write a number from 0.1 to 100.', (value) => value >= 0.1 && value <= 100);
const alpha = numberFlag('Write a share from 0.01 to 1, such as 0.95.', (value) => value >= 0.01 && value <= 1);

export function addReporting(program: Command): void {
  program.commandsGroup('See the results:');

  const report = program
    .command('report')
    .description("write the study's results")
    .argument('<name>', 'the topic')
    .addOption(new Option('--format <format>', "the default is --out's extension, or text").choices(REPORT_FORMATS))
    .option('--out <file>', 'write to this file (default: standard output)')
    .option('--figures <folder>', 'also write each chart there as SVG, with its numbers as CSV');
  withReportFlags(report)
    .addHelpText(
      'after',
      examples(
        'report bees',
        'report bees --out bees.html',
        'report bees --type html --by url --figures paper/figures',
      ),
    )
    .action(lazy(() => import('../commands/report.js'), 'reportCommand'));

  const serve = program
    .command('serve')
    .description('browse studies, URLs and changes, on this machine only')
    .argument('[name]', 'the topic to open at')
    .option('--port <port>', 'listen on this port, or 0 for any (default: 8735, or any if that is taken)', port);
  withReportFlags(serve)
    .addHelpText('after', examples('serve', 'serve bees --port 8080 --by url'))
    .action(lazy(() => import('../commands/serve.js'), 'serveCommand'));

  withDynamicsFlags(withViewFlags(withOutputFlags(program.command('export'))))
    .description('write one of the tables')
    .usage('[options] <name> <table>')
    .argument('[name]', 'the topic')
    .argument('[table]', 'such as observations, classes or cohorts: see --list')
    .option('--list', 'list the tables')
    .addHelpText(
      'after',
      examples('export --list', 'export bees cohorts --type html', 'export bees observations --out bees.xlsx'),
    )
    .action(lazy(() => import('../commands/export.js'), 'exportCommand'));

  program
    .command('history')
    .description('show one URL in every round, with the evidence for each verdict')
    .argument('<name>', 'the topic')
    .argument('<url>', 'the address')
    .option('--json', 'print a line of JSON for each round')
    .addHelpText('after', examples('history bees https://example.org/hives'))
    .action(lazy(() => import('../commands/history.js'), 'historyCommand'));

  const currency = program
    .command('currency')
    .description('say how often to collect in order to stay current, and what that costs')
    .argument('[name]', 'the topic whose rates of change to use')
    .option('--alpha <share>', 'the share of pages whose copy is to be current', alpha, 0.95)
    .option('--grace <duration>', 'forgive changes as recent as this (default: 1d)', days)
    .option('--shape <number>', "without a topic: the Weibull shape of pages' mean times between changes", shape)
    .option('--scale <duration>', 'without a topic: the Weibull scale, such as 152.2d', days)
    .option('--pages <count>', 'without a topic: the pages to keep current', positive)
    .option('--page-bytes <count>', 'without a topic: their mean size', positive)
    .option('--json', 'print JSON');
  withViewFlags(currency)
    .addHelpText(
      'after',
      examples('currency bees --alpha 0.95 --grace 7d', 'currency --shape 1.4 --scale 152.2d --grace 1d --json'),
    )
    .action(lazy(() => import('../commands/currency.js'), 'currencyCommand'));
}
