import type { Command } from 'commander';
import { examples } from '../help.js';
import { lazy } from '../lazy.js';

export function addSearching(program: Command): void {
  program
    .command('preview')
    .description("show each source's first results, and a round's likely size and cost, without storing anything")
    .argument('<name>', 'the topic')
    .option('--source <name>', 'ask only this source')
    .option('--json', 'print a line of JSON for each source')
    .addHelpText('after', examples('preview bees', 'preview bees --source brave'))
    .action(lazy(() => import('../commands/preview.js'), 'preview'));
}
