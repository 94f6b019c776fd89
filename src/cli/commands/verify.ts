import type { Command } from 'commander';
import { verifyArchive } from '../../archive/verify.js';
import { RunError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { withStudy } from '../../workspace/open-study.js';
import { print, warn } from '../output.js';
import { workspaceOf } from '../workspace.js';

export async function verifyCommand(name: string, _flags: object, command: Command): Promise<void> {
  const { faults, strays, files, records, texts } = await withStudy(workspaceOf(command), name, ({ snapshot }) =>
    verifyArchive(snapshot),
  );
  for (const stray of strays) warn(`warc/${stray} is not part of this archive's record, and was not checked.`);
  for (const fault of faults) print(fault);
  if (faults.length > 0) {
    throw new RunError(
      `The archive of "${name}" is damaged: ${counted(faults.length, 'fault')}.`,
      'Restore the files named above from a backup. Nothing was changed.',
    );
  }
  const evidence = `${counted(records, 'reply', 'replies')} in ${counted(files, 'WARC file')}`;
  print(`The archive of "${name}" is sound: the database, ${counted(texts, 'text')}, and ${evidence}.`);
}
