import { examples, workspaceOf, type Program } from '../command.js';
import { repeatable, withTopicFlags } from '../flags.js';

export function addEdit(program: Program): void {
  withTopicFlags(program.command('edit').description('change a topic, at the prompt or by flags'))
    .argument('<name>', 'the topic')
    .option('--add-source <type[=url]>', 'keep the engines, and add this one (--source replaces them all)', repeatable)
    .option('--remove-source <name>', 'stop asking a source; its history stays', repeatable)
    .option('--rename-source <old=new>', 'rename a source; it keeps its history', repeatable)
    .addHelpText('after', examples('edit bees', 'edit bees --add-source brave --schedule yearly --yes'))
    .action(async (name, flags) => {
      const { editTopic } = await import('../prompt/topic.js');
      await editTopic(await workspaceOf(program), name, flags);
    });
}
