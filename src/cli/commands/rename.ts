import { examples, workspaceOf, type Program } from '../command.js';
import { say } from '../output.js';

export function addRename(program: Program): void {
  program
    .command('rename')
    .description('rename a topic, with its archive and its judgements')
    .argument('<name>', 'the topic')
    .argument('<new>', 'its new name')
    .addHelpText('after', examples('rename bees beekeeping'))
    .action(async (name, next) => {
      const { renameTopic } = await import('../../workspace/rename.js');
      renameTopic(await workspaceOf(program), name, next);
      say(`Renamed "${name}" to "${next}". Its next backup is made afresh, under the new name.`);
    });
}
