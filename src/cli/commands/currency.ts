import type { CurrencyPlan, CurrencyTarget, RoundLoad } from '../../analysis/measures/dynamics/currency.js';
import type { Measured } from '../../analysis/measures/measure.js';
import { InputError } from '../../system/errors.js';
import type { Workspace } from '../../workspace/workspace.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { days, numberFlag } from '../flags.js';
import { print, printJson } from '../output.js';
import { viewOf, withViewFlags } from '../view-flags.js';

const positive = numberFlag('Write a number above 0.', (value) => value > 0);
const weibullShape = numberFlag('Write a number from 0.1 to 100.', (value) => value >= 0.1 && value <= 100);
const share = numberFlag('Write a share from 0.01 to 1, such as 0.95.', (value) => value >= 0.01 && value <= 1);

type CurrencyFlags = {
  readonly shape?: number;
  /** In days. */
  readonly scale?: number;
  readonly pages?: number;
  readonly pageBytes?: number;
};

function givenRates({ shape, scale }: CurrencyFlags): { shape: number; scale: number } {
  if (shape === undefined || scale === undefined) {
    throw new InputError(
      'Name a topic, or give both --shape and --scale.',
      'For the Web of 1999: --shape 1.4 --scale 152.2d',
    );
  }
  if (scale === 0) throw new InputError('--scale must be above 0.');
  return { shape, scale };
}

function givenLoad({ pages, pageBytes }: CurrencyFlags): RoundLoad | undefined {
  if (pageBytes !== undefined && pages === undefined) throw new InputError('--page-bytes needs --pages.');
  return pages === undefined ? undefined : { requests: pages, bytes: pageBytes && pages * pageBytes };
}

async function studyPlan(
  workspace: Workspace,
  name: string,
  flags: CurrencyFlags,
  target: CurrencyTarget,
): Promise<Measured<CurrencyPlan>> {
  const { lastLoadOf, planFor, planOf } = await import('../../analysis/measures/dynamics/currency.js');
  const { withStudy } = await import('../../workspace/open-study.js');
  const { shape, scale, pages, pageBytes } = flags;
  if ((pages ?? pageBytes) !== undefined) {
    throw new InputError('A topic has pages of its own.', 'Leave out its name, or --pages and --page-bytes.');
  }
  return withStudy(workspace, name, (open) => {
    const study = open.study(viewOf(flags));
    if ((shape ?? scale) === undefined) return planOf(study, target);
    return planFor(givenRates(flags), target, lastLoadOf(study));
  });
}

export function addCurrency(program: Program): void {
  const command = program
    .command('currency')
    .description('say how often to collect in order to stay current, and what that costs')
    .argument('[name]', 'the topic whose rates of change to use')
    .option('--alpha <share>', 'the share of pages whose copy is to be current', share, 0.95)
    .option('--grace <duration>', 'forgive changes as recent as this (default: 1d)', days)
    .option('--shape <number>', "without a topic: the Weibull shape of pages' mean times between changes", weibullShape)
    .option('--scale <duration>', 'without a topic: the Weibull scale, such as 152.2d', days)
    .option('--pages <count>', 'without a topic: the pages to keep current', positive)
    .option('--page-bytes <count>', 'without a topic: their mean size', positive)
    .option('--json', 'print JSON');
  withViewFlags(command)
    .addHelpText(
      'after',
      examples('currency bees --alpha 0.95 --grace 7d', 'currency --shape 1.4 --scale 152.2d --grace 1d --json'),
    )
    .action(async (name, flags) => {
      const { planFor } = await import('../../analysis/measures/dynamics/currency.js');
      const { Unsupported } = await import('../../analysis/measures/measure.js');
      const { describePlan } = await import('../../report/dynamics/plan.js');
      const workspace = await workspaceOf(program);
      const target = { alpha: flags.alpha, graceDays: flags.grace ?? 1 };
      if (target.alpha === 1 && target.graceDays === 0) {
        throw new InputError(
          'No period keeps every page current at every moment.',
          'Lower --alpha, or allow some --grace.',
        );
      }
      const plan =
        name === undefined
          ? planFor(givenRates(flags), target, givenLoad(flags))
          : await studyPlan(workspace, name, flags, target);

      if (!(plan instanceof Unsupported)) {
        if (flags.json) printJson(plan);
        else print(describePlan(plan));
      } else if (flags.json) {
        printJson({ periodDays: null, ...target, note: plan.note });
      } else {
        print(`"${name}" cannot yet show how often to collect. ${plan.note}`);
        print('To assume rates of change, add --shape and --scale.');
      }
    });
}
