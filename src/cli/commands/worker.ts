import { examples, workspaceOf, type Program } from '../command.js';
import { interruptibly } from '../exit.js';
import { say, warn } from '../output.js';

export function addWorker(program: Program): void {
  program
    .command('worker')
    .description('download and judge pages for rounds that run elsewhere with --redis')
    .requiredOption(
      '--redis <url>',
      'its address: redis://[user:password@]host[:port][/database], or rediss:// for TLS',
    )
    .option('--hosts <count>', 'how many hosts to serve at once (default: 512)', Number)
    .addHelpText('after', examples('worker --redis redis://10.0.0.5', 'run bees --redis redis://10.0.0.5'))
    .action(async (flags) => {
      const { runWorker } = await import('../../cluster/cluster.js');
      const workspace = await workspaceOf(program);
      await interruptibly('No job had been taken.', (signal) =>
        runWorker(workspace, {
          ...flags,
          signal,
          onMessage: ({ kind, message }) => (kind === 'warning' ? warn : say)(message),
        }),
      );
      say('Stopped. Unfinished jobs go to other workers.');
    });
}
