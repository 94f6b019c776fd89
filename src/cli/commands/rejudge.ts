import type { Command } from 'commander';
import { rejudge, type RejudgeOptions, type RejudgeResult, type VerdictChange } from '../../rounds/rejudge/rejudge.js';
import { counted } from '../../system/printable.js';
import { print, printJson, say, warn } from '../output.js';
import { everyFewSeconds } from '../pulse.js';
import { interruptibly } from '../interrupt.js';
import { workspaceOf } from '../workspace.js';

type Flags = Pick<RejudgeOptions, 'apply' | 'into' | 'query' | 'match'> & { readonly json?: boolean };

const verdict = (outcome: string, reason: string | null): string => (reason ? `${outcome} (${reason})` : outcome);

function printChange({ round, url, wasOutcome, wasReason, outcome, reason }: VerdictChange): void {
  print(`${round}  ${url}  ${verdict(wasOutcome, wasReason)} -> ${verdict(outcome, reason)}`);
}

function whatNext(name: string, { into, query, match }: Flags, result: RejudgeResult): string {
  if (into !== undefined) {
    return `Made the topic "${into}". It has no schedule, and no source has a status in it until its first round.`;
  }
  if (result.rejudging !== undefined) {
    const flag = `--before-rejudging ${result.rejudging}`;
    return `Stored as rejudging ${result.rejudging}. "topictrail report ${name} ${flag}" gives the earlier figures.`;
  }
  if (query !== undefined || match !== undefined) return 'Nothing was stored. Add --into NAME to make a new topic.';
  return result.verdicts + result.readings > 0 ? 'Nothing was stored. Add --apply to store the changes.' : '';
}

export async function rejudgeCommand(name: string, flags: Flags, command: Command): Promise<void> {
  const onChange = flags.json ? printJson : printChange;
  const result = await interruptibly('Nothing was changed.', (signal) =>
    rejudge(workspaceOf(command), name, { ...flags, signal, onChange, onProgress: everyFewSeconds() }),
  );
  const { read, verdicts, readings, withoutEvidence } = result;
  const others =
    readings > 0 ? `, and ${readings.toLocaleString('en')} more are read otherwise under the same verdict` : '';
  say(
    `Read ${counted(read, 'reply', 'replies')} again: ${counted(verdicts, 'verdict differs', 'verdicts differ')}${others}.`,
  );
  if (withoutEvidence.length > 0) {
    const effect = flags.into === undefined ? '' : ' What they say of the old query is unknown in the new topic.';
    warn(`Rounds from tables have no evidence to read: ${withoutEvidence.join(', ')}.${effect}`);
  }
  if (flags.query !== undefined || flags.match !== undefined) {
    warn('Only the pages collected for the old query were tested. A wider query cannot find what was never collected.');
  }
  const next = whatNext(name, flags, result);
  if (next) say(next);
}
