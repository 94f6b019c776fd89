import { Option, type Command } from 'commander';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';

const each = (value: string, sofar: string[] = []): string[] => [...sofar, value];

/** A flag for each question. Secrets have none: they come from the environment, which no other user can list. */
const withAnswers = (command: Command): Command =>
  command
    .option('--query <query>', 'what a page must say')
    .option('--no-query', 'count every readable document')
    .option('--source <type[=url]>', 'where to search, or "none"; repeat it for each source', each)
    .option('--url <url>', 'a page to watch; repeat it for each', each)
    .option('--urls-from <file>', 'watch the pages listed in a text file or a spreadsheet', each)
    .option('--allow-private', 'permit pages on this computer or its private network')
    .option('--schedule <schedule>', 'yearly, monthly, weekly, daily, "6 months", 12h, a cron expression, or "none"')
    .option('--time-zone <zone>', "the schedule's zone, such as Europe/Berlin (default: this computer's)")
    .option('--contact <address>', 'an e-mail or web address at which sites can reach you (saved in .env)')
    .option('--email <address>', 'send alerts here, or "none"; repeat it for each', each)
    .option('--webhook', 'post alerts to the address in TOPICTRAIL_WEBHOOK')
    .option('--no-webhook', 'post no alerts')
    .option('--description <text>', 'a note for the report')
    .option('--trial', 'make a trial search')
    .option('--no-trial', 'make no trial search')
    .option('--install', "hand the schedule to the system's scheduler")
    .option('--no-install', 'leave the scheduler as it is')
    .option('--run', 'collect a round at once')
    .option('--no-run', 'collect no round now')
    .option('-y, --yes', 'ask nothing, and only write the topic');

export function addDefining(program: Command): void {
  program.commandsGroup('Start a study:');

  program
    .command('demo')
    .description('run a whole study on a simulated web, offline, in ./topictrail-demo or --dir')
    .addHelpText('after', examples('demo', 'demo --dir trial'))
    .action(lazy(() => import('../commands/demo.js'), 'demoCommand'));

  withAnswers(program.command('new').description('define a topic, at the prompt or by flags'))
    .argument('[name]', 'a short name, such as open-access')
    .option('--force', 'replace a topic of this name')
    .addHelpText(
      'after',
      examples('new', 'new bees --query "bees OR beekeeping" --source mediawiki --schedule monthly --yes'),
    )
    .action(lazy(() => import('../commands/new.js'), 'newCommand'));

  withAnswers(program.command('edit').description('change a topic, at the prompt or by flags'))
    .argument('<name>', 'the topic')
    .option('--add-source <type[=url]>', 'keep the engines, and add this one (--source names them all anew)', each)
    .option('--remove-source <name>', 'stop asking a source; its history stays', each)
    .option('--rename-source <old=new>', 'rename a source; it keeps its history', each)
    .addHelpText('after', examples('edit bees', 'edit bees --add-source brave --schedule yearly --yes'))
    .action(lazy(() => import('../commands/edit.js'), 'editCommand'));

  program
    .command('preview')
    .description("show each source's first results, and a round's likely size and cost, without storing anything")
    .argument('<name>', 'the topic')
    .option('--source <name>', 'ask only this source')
    .option('--json', 'print a line of JSON for each source')
    .addHelpText('after', examples('preview bees', 'preview bees --source brave'))
    .action(lazy(() => import('../commands/preview.js'), 'previewCommand'));

  program
    .command('check')
    .description('judge files or URLs against a query, and say why')
    .argument('<file-or-url...>', 'the documents')
    .option('--query <query>', 'the query to test')
    .addOption(
      new Option('--match <mode>', 'whole words, or any substring').choices(['words', 'substring']).default('words'),
    )
    .option('--json', 'print a line of JSON for each document')
    .option('--text', 'also print the text that was read')
    .option('--ocr <languages>', 'read scans and images with Tesseract: eng, or eng+deu')
    .option('--render', 'render script-only pages at URLs with Chromium')
    .option('--allow-private', 'allow URLs on loopback and private addresses')
    .addHelpText(
      'after',
      examples('check --query informetrics paper.pdf https://example.org/', 'check --text slides.ppt'),
    )
    .action(lazy(() => import('../commands/check.js'), 'checkCommand'));
}
