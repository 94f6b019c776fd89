import { InvalidArgumentError, type Command } from 'commander';
import { DAY, DURATION, parseDuration } from '../../model/duration.js';
import type { CurrencyFlags } from '../commands/currency.js';
import { examples } from '../help.js';
import { numberFlag, withViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

function days(text: string): number {
  const value = DURATION.test(text) ? parseDuration(text) / DAY : NaN;
  if (value <= 1e9) return value;
  throw new InvalidArgumentError('Write a number and a unit (ms, s, m, h or d), such as 7d.');
}

const positive = numberFlag('Write a number above 0.', (value) => value > 0);
const shape = numberFlag('Write a number from 0.1 to 100.', (value) => value >= 0.1 && value <= 100);
const alpha = numberFlag('Write a share from 0.01 to 1, such as 0.95.', (value) => value >= 0.01 && value <= 1);

export function addDynamics(program: Command): void {
  const command = program
    .command('currency')
    .description('say how often to collect in order to stay current, and what that costs')
    .argument('[name]', 'the topic whose rates of change to use')
    .option('--alpha <share>', 'the share of pages whose copy is to be current', alpha, 0.95)
    .option('--grace <duration>', 'forgive changes as recent as this (default: 1d)', days)
    .option('--shape <number>', "without a topic: the Weibull shape of pages' mean times between changes", shape)
    .option('--scale <duration>', 'without a topic: the Weibull scale, such as 152.2d', days)
    .option('--pages <count>', 'without a topic: the pages to keep current', positive)
    .option('--page-bytes <count>', 'without a topic: their mean size', positive)
    .option('--json', 'print JSON');
  withViewFlags(command)
    .addHelpText(
      'after',
      examples('currency bees --alpha 0.95 --grace 7d', 'currency --shape 1.4 --scale 152.2d --grace 1d --json'),
    )
    .action(async (name: string | undefined, flags: CurrencyFlags) => {
      const { currencyCommand } = await import('../commands/currency.js');
      await currencyCommand(workspaceOf(command), name, flags);
    });
}
