import { Option, type Command } from 'commander';
import { OUTCOMES } from '../../model/outcome.js';
import { DATE_ORDERS } from '../../sheets/dates.js';
import { count, withOutputFlags } from '../flags.js';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';
import { withDynamicsFlags, withViewFlags } from '../view-flags.js';

export function addKeeping(program: Command): void {
  program.commandsGroup('Judge and keep a study:');

  program
    .command('import')
    .description('add past rounds from tables of observations, or a round from WARC or WACZ files')
    .argument('<name>', 'the topic')
    .argument('<files...>', 'CSV, TSV, XLSX or JSON Lines with the columns round, url and outcome; or WARC or WACZ')
    .option('--label <label>', 'the label of the round, where the files do not name it')
    .addOption(new Option('--dates <order>', 'how to read a date such as 03/04/2025').choices(DATE_ORDERS))
    .option('--salvage', 'take what comes before the damage in a WARC file that is cut short')
    .addHelpText(
      'after',
      examples('import bees history.xlsx', 'import bees crawl-1.warc.gz crawl-2.warc.gz --label 2019'),
    )
    .action(lazy(() => import('../commands/import.js'), 'importCommand'));

  const sample = program
    .command('sample')
    .description('draw a random sample of pages, as a sheet of judgements to fill in')
    .argument('<name>', 'the topic')
    .option('--size <pages>', 'how many to draw', count, 100)
    .option('--seed <seed>', 'the same seed draws the same pages', '1')
    .addOption(new Option('--outcome <outcome>', 'their outcome in the last round').choices(OUTCOMES).default('match'));
  withViewFlags(withOutputFlags(sample))
    .addHelpText('after', examples('sample bees --size 200 --out topics/bees.judgements.xlsx'))
    .action(lazy(() => import('../commands/sample.js'), 'sampleCommand'));

  program
    .command('rejudge')
    .description("read the stored evidence again with today's readers, and show which verdicts would change")
    .argument('<name>', 'the topic')
    .option('--apply', 'store the changes (the earlier verdicts are kept too)')
    .option('--query <query>', 'test another query')
    .addOption(new Option('--match <mode>', 'test the query in another way').choices(['words', 'substring']))
    .option('--into <name>', 'make a new topic from the evidence, and leave this one as it is')
    .option('--json', 'print a line of JSON for each change')
    .addHelpText(
      'after',
      examples('rejudge bees', 'rejudge bees --apply', 'rejudge bees --query "bees varroa" --into varroa'),
    )
    .action(lazy(() => import('../commands/rejudge.js'), 'rejudgeCommand'));

  program
    .command('verify')
    .description('check the archive against its digests')
    .argument('<name>', 'the topic')
    .addHelpText('after', examples('verify bees'))
    .action(lazy(() => import('../commands/verify.js'), 'verifyCommand'));

  program
    .command('backup')
    .description('make or update a verified copy, even during a round')
    .argument('[names...]', 'the topics (default: all)')
    .requiredOption('--to <folder>', 'where the copy goes: it is a workspace itself, so to restore it, copy it back')
    .addHelpText('after', examples('backup --to /media/usb/studies', 'backup bees --to ../copy'))
    .action(lazy(() => import('../commands/backup.js'), 'backupCommand'));

  const bundle = program
    .command('bundle')
    .description('write a deposit for a data repository: the topic, the tables, the report and checksums')
    .argument('<name>', 'the topic')
    .option('--out <path>', 'a new folder, or a file that ends in .zip (default: <name>-bundle)')
    .option('--evidence', 'add the pages as they were downloaded, as WACZ');
  withDynamicsFlags(withViewFlags(bundle))
    .addHelpText('after', examples('bundle bees', 'bundle bees --as-of 2027 --evidence --out bees-2027.zip'))
    .action(lazy(() => import('../commands/bundle.js'), 'bundleCommand'));
}
