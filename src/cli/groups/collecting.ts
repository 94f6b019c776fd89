import { Option, type Command } from 'commander';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';

const ASSUME_ONLINE = ['--assume-online', 'take silent hosts for dead even when nothing else answers'] as const;
const REDIS = ['--redis <url>', 'have the downloads made by the workers on this Redis'] as const;

export function addCollecting(program: Command): void {
  program.commandsGroup('Collect rounds:');

  program
    .command('run')
    .description('collect a round, or resume the unfinished one')
    .argument('[name]', 'the topic')
    .option('--label <label>', "the round's name (default: its start date)")
    .addOption(new Option('--due', 'do whatever is due for every topic that has a schedule').conflicts('label'))
    .option('--caller <name>', 'with --due: the scheduler that calls, for "doctor" to know')
    .option(...ASSUME_ONLINE)
    .option(...REDIS)
    .addHelpText('after', examples('run bees', 'run bees --label 2027', 'run --due'))
    .action(lazy(() => import('../commands/run.js'), 'runCommand'));

  program
    .command('retry')
    .description("continue the last round's unfinished searches, and try its failures again")
    .argument('<name>', 'the topic')
    .option(...ASSUME_ONLINE)
    .option(...REDIS)
    .addHelpText('after', examples('retry bees'))
    .action(lazy(() => import('../commands/retry.js'), 'retryCommand'));

  program
    .command('close')
    .description('end an open round as it stands: whatever is unsettled stays unknown')
    .argument('<name>', 'the topic')
    .addHelpText('after', examples('close bees'))
    .action(lazy(() => import('../commands/close.js'), 'closeCommand'));

  program
    .command('worker')
    .description('download and judge pages for rounds that run elsewhere with --redis')
    .requiredOption('--redis <url>', 'redis://[user:password@]host[:port][/database], or rediss:// for TLS')
    .option('--hosts <count>', 'how many hosts to serve at once (default: 512)', Number)
    .addHelpText('after', examples('worker --redis redis://10.0.0.5', 'run bees --redis redis://10.0.0.5'))
    .action(lazy(() => import('../commands/worker.js'), 'workerCommand'));
}
