import { Option } from '@commander-js/extra-typings';
import { InputError } from '../../system/errors.js';
import type { Workspace } from '../../workspace/workspace.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { assumeOnlineFlag, redisFlag } from '../flags.js';

interface RoundFlags {
  readonly label?: string;
  readonly assumeOnline?: boolean;
  readonly redis?: string;
}

export async function collectRound(workspace: Workspace, name: string, flags: RoundFlags): Promise<void> {
  const { runRound } = await import('../../rounds/collect/round.js');
  const { dispatcherAt, showRound } = await import('../rounds.js');
  const dispatcher = await dispatcherAt(workspace, flags.redis);
  process.exitCode = await showRound(workspace, name, (options) =>
    runRound(workspace, name, { ...flags, ...options, dispatcher }),
  );
}

export function addRun(program: Program): void {
  program
    .command('run')
    .description('collect a round, or resume the unfinished one')
    .argument('[name]', 'the topic')
    .option('--label <label>', "the round's name (default: its start date)")
    .addOption(new Option('--due', 'do whatever is due for every topic that has a schedule').conflicts('label'))
    .option('--caller <name>', 'with --due: the scheduler that calls, for "doctor" to know')
    .addOption(assumeOnlineFlag())
    .addOption(redisFlag())
    .addHelpText('after', examples('run bees', 'run bees --label 2027', 'run --due'))
    .action(async (name, { due, caller, ...flags }) => {
      const workspace = await workspaceOf(program);
      if (name !== undefined && !due) return collectRound(workspace, name, flags);
      if (name !== undefined || !due) {
        throw new InputError('Name one topic, or give --due for all that are due.', 'For example: topictrail run bees');
      }
      const { showDueRounds } = await import('../due-rounds.js');
      await showDueRounds(workspace, { ...flags, caller });
    });
}
