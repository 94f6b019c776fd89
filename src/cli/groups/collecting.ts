import { Option, type Command } from 'commander';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';
import { REDIS } from './cluster.js';

const ASSUME_ONLINE = ['--assume-online', 'take silent hosts for dead even when nothing else answers'] as const;

export function addCollecting(program: Command): void {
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
    .action(lazy(() => import('../commands/run.js'), 'run'));

  program
    .command('retry')
    .description("continue the last round's unfinished searches, and try its failures again")
    .argument('<name>', 'the topic')
    .option(...ASSUME_ONLINE)
    .option(...REDIS)
    .addHelpText('after', examples('retry bees'))
    .action(lazy(() => import('../commands/retry.js'), 'retry'));

  program
    .command('close')
    .description('end an open round as it stands: whatever is unsettled stays unknown')
    .argument('<name>', 'the topic')
    .addHelpText('after', examples('close bees'))
    .action(lazy(() => import('../commands/close.js'), 'close'));

  program
    .command('history')
    .description('show one URL in every round, with the evidence for each verdict')
    .argument('<name>', 'the topic')
    .argument('<url>', 'the address')
    .option('--json', 'print a line of JSON for each round')
    .addHelpText('after', examples('history bees https://example.org/hives'))
    .action(lazy(() => import('../commands/history.js'), 'history'));

  program
    .command('verify')
    .description('check the archive against its digests')
    .argument('<name>', 'the topic')
    .addHelpText('after', examples('verify bees'))
    .action(lazy(() => import('../commands/verify.js'), 'verify'));

  program
    .command('demo')
    .description('run a whole study on a simulated web, offline, in ./topictrail-demo or --dir')
    .addHelpText('after', examples('demo', 'demo --dir trial'))
    .action(lazy(() => import('../commands/demo.js'), 'demo'));
}
