import { RunError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { print, warn } from '../output.js';

export function addVerify(program: Program): void {
  program
    .command('verify')
    .description('check the archive against its digests')
    .argument('<name>', 'the topic')
    .addHelpText('after', examples('verify bees'))
    .action(async (name) => {
      const { withStudy } = await import('../../workspace/open-study.js');
      const workspace = await workspaceOf(program);
      const { faults, strays, files, records, texts } = await withStudy(workspace, name, ({ archive }) =>
        archive.verify(),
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
    });
}
