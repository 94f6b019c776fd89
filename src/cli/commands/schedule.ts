import { Option } from '@commander-js/extra-typings';
import type { ScheduleOptions } from '../../schedule/schedulers/install.js';
import { MINUTE, SECOND, parseDuration } from '../../system/duration.js';
import { InputError } from '../../system/errors.js';
import type { Workspace } from '../../workspace/workspace.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { interruptibly } from '../exit.js';
import { print, say, warn } from '../output.js';

const SCHEDULERS = ['cron', 'systemd', 'launchd', 'windows'] as const;
const SCHEDULER_HELP = "the default is the system's usual one";
const EVERY_HELP = 'how often to look for due rounds (default: to suit the topics)';

async function workspaceWithTopics(program: Program): Promise<Workspace> {
  const { requireTopics } = await import('../../schedule/run-due.js');
  const workspace = await workspaceOf(program);
  requireTopics(workspace);
  return workspace;
}

export async function installInScheduler(workspace: Workspace, flags: ScheduleOptions): Promise<void> {
  const { installSchedule } = await import('../../schedule/schedulers/install.js');
  const { describeSchedule } = await import('../../workspace/schedule.js');
  const { scheduler, minutes, cautions } = await installSchedule(workspace, flags);
  const every = describeSchedule({ kind: 'interval', ms: minutes * MINUTE });
  say(`${scheduler} now looks for due rounds ${every}.\n"topictrail doctor" tests whether it really does.`);
  cautions.forEach(warn);
}

async function watch(program: Program, every: string | undefined): Promise<void> {
  const { watchSchedules } = await import('../../schedule/watch.js');
  const { workspaceAt } = await import('../../workspace/workspace.js');
  const { dueDisplay } = await import('../due-rounds.js');
  const { dir } = await workspaceWithTopics(program);
  const pause = every === undefined ? undefined : parseDuration(every);
  if (pause !== undefined && pause < SECOND) throw new InputError(`--every ${every} is too short.`, 'Give 1s or more.');
  const { options, stop } = dueDisplay();
  say(`Watching ${dir} for due rounds. Ctrl-C stops.`);
  await interruptibly('', (signal) =>
    watchSchedules(() => workspaceAt(dir), { ...options, pause, signal }).catch((error: unknown) => {
      if (!signal.aborted) throw error;
    }),
  ).finally(stop);
  say('Stopped. All that was collected is kept.');
}

export function addSchedule(program: Program): void {
  const schedule = program
    .command('schedule')
    .description('have the system collect rounds when they are due')
    .addHelpText('after', examples('schedule install', 'schedule print --scheduler github', 'schedule watch'));

  schedule
    .command('install')
    .description('hand "run --due" to the system\'s scheduler')
    .addOption(new Option('--scheduler <name>', SCHEDULER_HELP).choices(SCHEDULERS))
    .option('--every <duration>', EVERY_HELP)
    .addHelpText('after', examples('schedule install', 'schedule install --scheduler systemd --every 15m'))
    .action(async (flags) => installInScheduler(await workspaceWithTopics(program), flags));

  schedule
    .command('remove')
    .description('take it out of the scheduler')
    .addHelpText('after', examples('schedule remove'))
    .action(async () => {
      const { removeSchedule } = await import('../../schedule/schedulers/install.js');
      const schedulers = await removeSchedule(await workspaceWithTopics(program));
      say(
        schedulers.length > 0
          ? `Removed from ${schedulers.join(' and ')}.`
          : 'No scheduler has a job for this workspace.',
      );
    });

  schedule
    .command('print')
    .description('show what would be installed, or a GitHub Actions workflow')
    .addOption(new Option('--scheduler <name>', SCHEDULER_HELP).choices([...SCHEDULERS, 'github']))
    .option('--every <duration>', EVERY_HELP)
    .addHelpText('after', examples('schedule print --scheduler cron', 'schedule print --scheduler github'))
    .action(async (flags) => {
      const { scheduleEntries } = await import('../../schedule/schedulers/install.js');
      const entries = await scheduleEntries(await workspaceWithTopics(program), flags);
      const named = entries.map(({ name, text }) => (entries.length > 1 ? `# ${name}\n${text}` : text));
      print(named.join('\n').trimEnd());
    });

  schedule
    .command('watch')
    .description('stay in the foreground, and collect rounds as they become due')
    .option('--every <duration>', EVERY_HELP)
    .addHelpText('after', examples('schedule watch'))
    .action(({ every }) => watch(program, every));
}
