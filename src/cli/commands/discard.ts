import { isoDay } from '../../system/clock.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { hasTerminal, say } from '../output.js';

async function isConfirmed(what: string): Promise<boolean> {
  if (!hasTerminal())
    throw new InputError(`There is no terminal at which to confirm this.`, `Add --yes to discard ${what}.`);
  const { confirm } = await import('../prompt/ask.js');
  return confirm(`Discard ${what}? It can be undone.`, false);
}

export function addDiscard(program: Program): void {
  program
    .command('discard')
    .description('leave a round out of every count and schedule, without erasing it')
    .argument('<name>', 'the topic')
    .argument('<round>', "the round's label")
    .option('-y, --yes', 'ask nothing')
    .option('--undo', 'count a discarded round again')
    .addHelpText('after', examples('discard bees pilot', 'discard bees pilot --undo'))
    .action(async (name, label, { yes, undo }) => {
      const { discardRound, restoreRound, roundToDiscard } = await import('../../rounds/discard.js');
      const workspace = await workspaceOf(program);
      if (undo) {
        await restoreRound(workspace, name, label);
        return say(`The round "${label}" counts again.`);
      }
      const { round, urls } = roundToDiscard(workspace, name, label);
      const what = `the round "${label}" of ${isoDay(round.date)}, with ${counted(urls, 'URL')}`;
      if (!yes && !(await isConfirmed(what))) return say('Nothing was changed.');
      const left = await discardRound(workspace, name, label);
      say(`Discarded ${what}. Add --undo to count it again.`);
      if (left === 0) say('No round is left, so the query may change, and the schedule starts with the next round.');
    });
}
