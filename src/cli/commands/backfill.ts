import { Option } from '@commander-js/extra-typings';
import type { BackfillOptions, PastRoundSummary } from '../../rounds/past/backfill.js';
import { counted } from '../../system/printable.js';
import type { Workspace } from '../../workspace/workspace.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { EXIT, interruptibly } from '../exit.js';
import { count, numberFlag } from '../flags.js';
import { say, warn } from '../output.js';
import { RESUME_ADVICE, pastProgressDisplay } from '../past.js';

function showRound({ label, urls, captured, survivors, outcomes, searches }: PastRoundSummary): void {
  const share = urls > 0 ? ` (${Math.round((100 * captured) / urls)}%)` : '';
  const known =
    urls > 0 || survivors === 0 ? [`${captured.toLocaleString('en')} of ${counted(urls, 'URL')} captured${share}`] : [];
  const traced = survivors > 0 ? [`${counted(survivors, 'survivor')} traced back`] : [];
  const verdicts = Object.entries(outcomes).map(([outcome, total]) => `${total.toLocaleString('en')} ${outcome}`);
  say(`Round ${label}: ${[...known, ...traced].join(', and ')}. ${verdicts.join(', ')}.`);
  for (const { source, problem } of searches) if (problem) warn(`${source} was not searched to its end. ${problem}`);
}

function showEnd(name: string, rounds: readonly PastRoundSummary[]): void {
  if (rounds.length === 0) return say(`Nothing was added: "${name}" already has a round for each of these periods.`);
  const failed = Math.max(...rounds.map((round) => round.failed));
  if (failed > 0) {
    warn(
      `A web archive failed to give up to ${counted(failed, 'URL')} in a round. ` +
        'Within seven days, the same command tries those again.',
    );
  }
  if (rounds.some(({ survivors }) => survivors > 0)) {
    say(
      'Survivors are URLs that only a later round found. ' +
        'They were alive later, so they are left out of loss and growth.',
    );
  }
  say(`See the results with "topictrail report ${name}". Add --no-past-rounds for the figures from before.`);
}

export async function backfillTopic(workspace: Workspace, name: string, options: BackfillOptions): Promise<void> {
  const { backfill } = await import('../../rounds/past/backfill.js');
  const onProgress = pastProgressDisplay('To follow fewer URLs, run "topictrail backfill" with --sample 500.');
  const rounds = await interruptibly(RESUME_ADVICE, (signal) =>
    backfill(workspace, name, { ...options, signal, onProgress, onRound: showRound }),
  );
  showEnd(name, rounds);
  if (rounds.some(({ searches }) => searches.some(({ finished }) => !finished))) process.exitCode = EXIT.unfinished;
}

export function addBackfill(program: Program): void {
  program
    .command('backfill')
    .description("make past rounds from web archives' captures")
    .argument('<name>', 'the topic')
    .requiredOption('--from <period>', 'the first year, such as 2015, or month, such as 2015-06')
    .option('--to <period>', 'the last year or month (default: the last that has ended)')
    .addOption(
      new Option('--every <period>', 'how often to make a round (default: yearly)').choices([
        'yearly',
        'monthly',
      ] as const),
    )
    .option('--sample <urls>', 'follow only this many URLs, drawn at random', count)
    .option(
      '--seed <number>',
      'the seed of that sample (default: 1)',
      numberFlag('Write a whole number.', Number.isSafeInteger),
    )
    .option('--no-survivors', 'do not trace back the URLs that only later rounds found')
    .addHelpText(
      'after',
      examples('backfill bees --from 2015 --to 2024', 'backfill bees --from 2023-01 --every monthly --sample 500'),
    )
    .action(async (name, flags) => backfillTopic(await workspaceOf(program), name, flags));
}
