import { Option } from '@commander-js/extra-typings';
import type { RejudgeOptions, RejudgeProgress, RejudgeResult, VerdictChange } from '../../rounds/rejudge/rejudge.js';
import { entryOf } from '../../system/maps.js';
import { counted } from '../../system/printable.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { interruptibly } from '../exit.js';
import { everyFewSeconds, print, printJson, say, warn } from '../output.js';

type Flags = Pick<RejudgeOptions, 'apply' | 'into' | 'query' | 'match'>;

const verdict = (outcome: string, reason: string | null): string => (reason ? `${outcome} (${reason})` : outcome);

const changeOf = ({ wasOutcome, wasReason, outcome, reason }: VerdictChange): string =>
  `${verdict(wasOutcome, wasReason)} -> ${verdict(outcome, reason)}`;

const lineOf = (change: VerdictChange): string => `${change.round}  ${change.url}  ${changeOf(change)}`;

const MOST_EXAMPLES = 3;

/** Thousands of verdicts may change, so they are counted by kind, with a few examples of each. */
class ChangeSummary {
  private readonly kinds = new Map<string, { count: number; examples: VerdictChange[] }>();

  add(change: VerdictChange): void {
    const kind = entryOf(this.kinds, changeOf(change), () => ({ count: 0, examples: [] }));
    kind.count += 1;
    if (kind.count <= MOST_EXAMPLES) kind.examples.push(change);
  }

  print(): void {
    const kinds = [...this.kinds].sort(([, a], [, b]) => b.count - a.count);
    for (const [name, { count, examples }] of kinds) {
      if (count > examples.length) print(`${counted(count, 'verdict')}: ${name}, such as`);
      for (const change of examples) print(`${count > examples.length ? '  ' : ''}${lineOf(change)}`);
    }
    if (kinds.some(([, { count }]) => count > MOST_EXAMPLES)) say('Add --all to list every change.');
  }
}

function whatNext(name: string, { into, query, match }: Flags, result: RejudgeResult): string {
  if (into !== undefined) {
    const statuses = result.keepsStatuses
      ? 'its sources keep their statuses, since the old searches covered its query'
      : 'no source has a status in it until its first round';
    return `Made the topic "${into}". It has no schedule, and ${statuses}.`;
  }
  if (result.rejudging !== undefined) {
    const flag = `--before-rejudging ${result.rejudging}`;
    return `Stored as rejudging ${result.rejudging}. "topictrail report ${name} ${flag}" gives the earlier figures.`;
  }
  if (query !== undefined || match !== undefined) return 'Nothing was stored. Add --into NAME to make a new topic.';
  return result.verdicts + result.readings > 0 ? 'Nothing was stored. Add --apply to store the changes.' : '';
}

function showResult(name: string, flags: Flags, result: RejudgeResult): void {
  const { read, verdicts, readings, withoutEvidence } = result;
  const others =
    readings > 0 ? `, and ${readings.toLocaleString('en')} more have another text but the same verdict` : '';
  say(
    `Read ${counted(read, 'reply', 'replies')} again: ` +
      `${counted(verdicts, 'verdict differs', 'verdicts differ')}${others}.`,
  );
  if (result.unreadable > 0) {
    const replies = counted(result.unreadable, 'reply', 'replies');
    warn(
      `A WARC file is lost or damaged, so for ${replies} only the stored text was tested. ` +
        `Run "topictrail verify ${name}".`,
    );
  }
  if (withoutEvidence.length > 0) {
    const effect = flags.into === undefined ? '' : ' What they say of the old query is unknown in the new topic.';
    warn(`Rounds from tables have no evidence to read: ${withoutEvidence.join(', ')}.${effect}`);
  }
  if (!result.keepsStatuses && (flags.query !== undefined || flags.match !== undefined)) {
    warn('Only the pages collected for the old query were tested. A wider query cannot find what was never collected.');
  }
  const next = whatNext(name, flags, result);
  if (next) say(next);
}

export function addRejudge(program: Program): void {
  program
    .command('rejudge')
    .description("read the stored evidence again with today's readers, and show which verdicts would change")
    .argument('<name>', 'the topic')
    .option('--apply', 'store the changes (the earlier verdicts are kept too)')
    .option('--query <query>', 'test another query')
    .addOption(new Option('--match <mode>', 'test the query in another way').choices(['words', 'substring']))
    .option('--into <name>', 'make a new topic from the evidence, and leave this one as it is')
    .option('--all', 'list every change, and not only a few of each kind')
    .option('--json', 'print a line of JSON for each change')
    .addHelpText(
      'after',
      examples('rejudge bees', 'rejudge bees --apply', 'rejudge bees --query "bees varroa" --into varroa'),
    )
    .action(async (name, flags) => {
      const { rejudge } = await import('../../rounds/rejudge/rejudge.js');
      const workspace = await workspaceOf(program);
      const summary = new ChangeSummary();
      const onChange = (change: VerdictChange): void => {
        if (flags.json) printJson(change);
        else if (flags.all) print(lineOf(change));
        else summary.add(change);
      };
      const sayNowAndThen = everyFewSeconds();
      const onProgress = ({ read, round }: RejudgeProgress): void =>
        sayNowAndThen(`Read ${counted(read, 'reply', 'replies')}, in round ${round}`);
      const result = await interruptibly('Nothing was changed.', (signal) =>
        rejudge(workspace, name, { ...flags, signal, onChange, onProgress }),
      );
      summary.print();
      showResult(name, flags, result);
    });
}
