import { Option, type Command } from 'commander';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';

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

export function addUnattended(program: Command): void {
  program.commandsGroup('Let it run for years:');

  program
    .command('status')
    .description("show each topic's last round, its health and its next due date")
    .argument('[name]', 'one topic, with all its rounds')
    .option('--json', 'print a line of JSON for each topic')
    .addHelpText('after', examples('status', 'status bees --json'))
    .action(lazy(() => import('../commands/status.js'), 'statusCommand'));

  addSchedule(program);

  program
    .command('doctor')
    .description('test keys, engines, the disk, optional programs, alerts and the scheduler')
    .argument('[name]', 'one topic (default: all)')
    .option('--offline', 'contact no engine or mail server')
    .addOption(new Option('--send-test', 'send a test alert to each recipient').conflicts('offline'))
    .option('--json', 'print a line of JSON for each finding')
    .addHelpText('after', examples('doctor', 'doctor bees --send-test'))
    .action(lazy(() => import('../commands/doctor.js'), 'doctorCommand'));
}
