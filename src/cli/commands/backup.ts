import type { Backup } from '../../publish/backup.js';
import { InputError, TopictrailError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { EXIT, reportFailure } from '../exit.js';
import { complain, say, warn } from '../output.js';

const FAULTS_SHOWN = 10;

const megabytes = (bytes: number): string => `${(bytes / 1e6).toLocaleString('en', { maximumFractionDigits: 1 })} MB`;

/** Says how a backup went, and returns the exit status. */
function showBackup(name: string, { archive, rounds, openRound, notices }: Backup): number {
  for (const notice of notices) warn(notice);
  if (archive?.faults.length) {
    const result = archive.isStored ? 'The backup has the same damage.' : 'The last backup was left in place.';
    const faults = archive.faults.slice(0, FAULTS_SHOWN).join('\n');
    complain(
      `The archive of "${name}" is damaged.\n${faults}`,
      `${result} "topictrail verify ${name}" lists every fault.`,
    );
    return EXIT.failed;
  }
  const unfinished = openRound === undefined ? '' : `, and round ${openRound} as far as it has come`;
  const copied = archive
    ? ` Copied the database (${megabytes(archive.databaseBytes)}) and ${megabytes(archive.evidenceBytes)} ` +
      `of new evidence, and verified ${counted(archive.records, 'reply', 'replies')}.`
    : '';
  say(`Backed up ${name}: ${counted(rounds, 'round')}${unfinished}.${copied}`);
  return EXIT.done;
}

export function addBackup(program: Program): void {
  program
    .command('backup')
    .description('make or update a verified copy, even during a round')
    .argument('[names...]', 'the topics (default: all)')
    .requiredOption('--to <folder>', 'where the copy goes: it is a workspace itself, so to restore it, copy it back')
    .addHelpText('after', examples('backup --to /media/usb/studies', 'backup bees --to ../copy'))
    .action(async (named, { to }) => {
      const { backUp } = await import('../../publish/backup.js');
      const { topicNames } = await import('../../workspace/topic-file.js');
      const { topicsFolder } = await import('../../workspace/workspace.js');
      const workspace = await workspaceOf(program);
      const names = named.length > 0 ? named : topicNames(workspace);
      if (names.length === 0) throw new InputError(`There is no topic in ${topicsFolder(workspace)}.`, 'Give --dir.');
      const statuses: number[] = [];
      for (const name of names) {
        try {
          statuses.push(showBackup(name, await backUp(workspace, name, to)));
        } catch (error) {
          // One topic's fault must not leave the others without a backup.
          if (!(error instanceof TopictrailError)) throw error;
          statuses.push(reportFailure(error));
        }
      }
      process.exitCode = new Set(statuses).size > 1 ? EXIT.failed : statuses[0];
    });
}
