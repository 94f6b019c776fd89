import type { Command } from 'commander';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';

export const REDIS = ['--redis <url>', 'have the downloads made by the workers on this Redis'] as const;

export function addCluster(program: Command): void {
  program
    .command('worker')
    .description('download and judge pages for rounds that run elsewhere with --redis')
    .requiredOption('--redis <url>', 'redis://[user:password@]host[:port][/database], or rediss:// for TLS')
    .option('--hosts <count>', 'how many hosts to serve at once (default: 512)', Number)
    .addHelpText('after', examples('worker --redis redis://10.0.0.5', 'run bees --redis redis://10.0.0.5'))
    .action(lazy(() => import('../commands/worker.js'), 'worker'));
}
