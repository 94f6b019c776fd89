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

function addSchedule(program: Command): void {
  const action = (name: 'install' | 'remove' | 'print' | 'watch'): ReturnType<typeof lazy> =>
    lazy(() => import('../commands/schedule.js'), name);
  const schedule = program
    .command('schedule')
    .description('have the system collect rounds when they are due')
    .addHelpText('after', examples('schedule install', 'schedule print --scheduler github', 'schedule watch'));
  const every = ['--every <duration>', 'how often to look for due rounds (default: to suit the topics)'] as const;
  const choice = (...more: string[]): Option =>
    new Option('--scheduler <name>', "the default is the system's usual one").choices([
      'cron',
      'systemd',
      'launchd',
      'windows',
      ...more,
    ]);

  schedule
    .command('install')
    .description('hand "run --due" to the system\'s scheduler')
    .addOption(choice())
    .option(...every)
    .addHelpText('after', examples('schedule install', 'schedule install --scheduler systemd --every 15m'))
    .action(action('install'));
  schedule
    .command('remove')
    .description('take it away again')
    .addHelpText('after', examples('schedule remove'))
    .action(action('remove'));
  schedule
    .command('print')
    .description('show what would be installed, or a GitHub Actions workflow')
    .addOption(choice('github'))
    .option(...every)
    .addHelpText('after', examples('schedule print --scheduler cron', 'schedule print --scheduler github'))
    .action(action('print'));
  schedule
    .command('watch')
    .description('stay in the foreground, and collect rounds as they fall due')
    .option(...every)
    .addHelpText('after', examples('schedule watch'))
    .action(action('watch'));
}

export function addDefining(program: Command): void {
  withAnswers(program.command('new').description('define a topic, at the prompt or by flags'))
    .argument('[name]', 'a short name, such as open-access')
    .option('--force', 'replace a topic of this name')
    .addHelpText(
      'after',
      examples('new', 'new bees --query "bees OR beekeeping" --source mediawiki --schedule monthly --yes'),
    )
    .action(lazy(() => import('../commands/new.js'), 'newTopic'));

  withAnswers(program.command('edit').description('change a topic, at the prompt or by flags'))
    .argument('<name>', 'the topic')
    .option('--add-source <type[=url]>', 'keep the engines, and add this one (--source names them all anew)', each)
    .option('--remove-source <name>', 'stop asking a source; its history stays', each)
    .option('--rename-source <old=new>', 'rename a source; it keeps its history', each)
    .addHelpText('after', examples('edit bees', 'edit bees --add-source brave --schedule yearly --yes'))
    .action(lazy(() => import('../commands/edit.js'), 'edit'));

  program
    .command('status')
    .description("show each topic's last round, its health and its next due date")
    .argument('[name]', 'one topic, with all its rounds')
    .option('--json', 'print a line of JSON for each topic')
    .addHelpText('after', examples('status', 'status bees --json'))
    .action(lazy(() => import('../commands/status.js'), 'status'));

  addSchedule(program);

  program
    .command('doctor')
    .description('test keys, engines, the disk, optional programs, alerts and the scheduler')
    .argument('[name]', 'one topic (default: all)')
    .option('--offline', 'contact no engine or mail server')
    .addOption(new Option('--send-test', 'send a test alert to each recipient').conflicts('offline'))
    .option('--json', 'print a line of JSON for each finding')
    .addHelpText('after', examples('doctor', 'doctor bees --send-test'))
    .action(lazy(() => import('../commands/doctor.js'), 'doctor'));
}
