import { examples, workspaceOf, type Program } from '../command.js';
import { assumeOnlineFlag, redisFlag } from '../flags.js';

export function addRetry(program: Program): void {
  program
    .command('retry')
    .description("continue the last round's unfinished searches, and try its failures again")
    .argument('<name>', 'the topic')
    .addOption(assumeOnlineFlag())
    .addOption(redisFlag())
    .addHelpText('after', examples('retry bees'))
    .action(async (name, flags) => {
      const { retryRound } = await import('../../rounds/collect/round.js');
      const { dispatcherAt, showRound } = await import('../rounds.js');
      const workspace = await workspaceOf(program);
      const dispatcher = await dispatcherAt(workspace, flags.redis);
      process.exitCode = await showRound(workspace, name, (options) =>
        retryRound(workspace, name, { ...flags, ...options, dispatcher }),
      );
    });
}
