import type { Command } from 'commander';
import { backUp, type Backup } from '../../publish/backup.js';
import { InputError, TopictrailError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { topicNames } from '../../workspace/topic-file.js';
import { topicsFolder } from '../../workspace/workspace.js';
import { EXIT, reportFailure } from '../exit.js';
import { complain, say, warn } from '../output.js';
import { workspaceOf } from '../workspace.js';

const megabytes = (bytes: number): string => `${(bytes / 1e6).toLocaleString('en', { maximumFractionDigits: 1 })} MB`;

/** Says how a backup went, and returns the exit status. */
function announce(name: string, { archive, rounds, openRound, notices }: Backup): number {
  for (const notice of notices) warn(notice);
  if (archive?.faults.length) {
    const result = archive.isStored ? 'The backup has the same damage.' : 'The last backup was left in place.';
    const faults = archive.faults.slice(0, 10).join('\n');
    complain(
      `The archive of "${name}" is damaged.\n${faults}`,
      `${result} "topictrail verify ${name}" lists every fault.`,
    );
    return EXIT.failed;
  }
  const held = `${counted(rounds, 'round')}${openRound === undefined ? '' : `, and round ${openRound} as far as it has come`}`;
  const copied = archive
    ? ` Copied the database (${megabytes(archive.databaseBytes)}) and ${megabytes(archive.evidenceBytes)} of new evidence,` +
      ` and verified ${counted(archive.records, 'reply', 'replies')}.`
    : '';
  say(`Backed up ${name}: ${held}.${copied}`);
  return EXIT.done;
}

export async function backupCommand(named: string[], { to }: { readonly to: string }, command: Command): Promise<void> {
  const workspace = workspaceOf(command);
  const names = named.length > 0 ? named : topicNames(workspace);
  if (names.length === 0) throw new InputError(`There is no topic in ${topicsFolder(workspace)}.`, 'Give --dir.');
  const statuses: number[] = [];
  for (const name of names) {
    try {
      statuses.push(announce(name, await backUp(workspace, name, to)));
    } catch (error) {
      // One topic's fault must not leave the others without a backup.
      if (!(error instanceof TopictrailError)) throw error;
      statuses.push(reportFailure(error));
    }
  }
  process.exitCode = new Set(statuses).size > 1 ? EXIT.failed : statuses[0];
}
