import type { Command } from 'commander';
import {
  lastLoadOf,
  planFor,
  plansOf,
  type CurrencyPlan,
  type CurrencyTarget,
  type RoundLoad,
} from '../../analysis/measures/dynamics/currency.js';
import { Unsupported, type Measured } from '../../analysis/measures/dynamics/measure.js';
import { InputError } from '../../system/errors.js';
import { describePlan } from '../../report/dynamics/plan.js';
import { withStudy } from '../../workspace/open-study.js';
import type { Workspace } from '../../workspace/workspace.js';
import { print, printJson } from '../output.js';
import { viewOf, type ViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

/** Durations are in days. */
export interface CurrencyFlags extends ViewFlags {
  readonly alpha: number;
  readonly grace?: number;
  readonly shape?: number;
  readonly scale?: number;
  readonly pages?: number;
  readonly pageBytes?: number;
  readonly json?: boolean;
}

function givenPlan({ shape, scale }: CurrencyFlags, target: CurrencyTarget, load?: RoundLoad): CurrencyPlan {
  if (shape === undefined || scale === undefined) {
    throw new InputError(
      'Name a topic, or give both --shape and --scale.',
      'For the Web of 1999: --shape 1.4 --scale 152.2d',
    );
  }
  if (scale === 0) throw new InputError('--scale must be above 0.');
  return planFor({ shape, scale }, target, load);
}

function givenLoad({ pages, pageBytes }: CurrencyFlags): RoundLoad | undefined {
  if (pageBytes !== undefined && pages === undefined) throw new InputError('--page-bytes needs --pages.');
  return pages === undefined ? undefined : { requests: pages, bytes: pageBytes && pages * pageBytes };
}

async function studyPlans(
  workspace: Workspace,
  name: string,
  flags: CurrencyFlags,
  target: CurrencyTarget,
): Promise<Measured<CurrencyPlan[]>> {
  const { shape, scale, pages, pageBytes } = flags;
  if ((pages ?? pageBytes) !== undefined) {
    throw new InputError('A topic has pages of its own.', 'Leave out its name, or --pages and --page-bytes.');
  }
  return withStudy(workspace, name, (open) => {
    const study = open.study(viewOf(flags));
    if ((shape ?? scale) === undefined) return plansOf(study, [target]);
    return [givenPlan(flags, target, lastLoadOf(study))];
  });
}

export async function currencyCommand(name: string | undefined, flags: CurrencyFlags, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  const target = { alpha: flags.alpha, graceDays: flags.grace ?? 1 };
  if (target.alpha === 1 && target.graceDays === 0) {
    throw new InputError(
      'No period keeps every page current at every moment.',
      'Lower --alpha, or allow some --grace.',
    );
  }
  const plans =
    name === undefined
      ? [givenPlan(flags, target, givenLoad(flags))]
      : await studyPlans(workspace, name, flags, target);
  if (plans instanceof Unsupported) {
    if (flags.json) printJson({ periodDays: null, ...target, note: plans.note });
    else
      print(
        `"${name}" cannot yet show how often to collect. ${plans.note}\nTo assume rates of change, add --shape and --scale.`,
      );
  } else if (flags.json) plans.forEach(printJson);
  else plans.map(describePlan).forEach(print);
}
