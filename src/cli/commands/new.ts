import { examples, workspaceOf, type Program } from '../command.js';
import { withTopicFlags } from '../flags.js';

export function addNew(program: Program): void {
  withTopicFlags(program.command('new').description('define a topic, at the prompt or by flags'))
    .argument('[name]', 'a short name, such as open-access')
    .option('--force', 'replace a topic of this name')
    .addHelpText(
      'after',
      examples('new', 'new bees --query "bees OR beekeeping" --source mediawiki --schedule monthly --yes'),
    )
    .action(async (name, flags) => {
      const { newTopic } = await import('../prompt/topic.js');
      await newTopic(await workspaceOf(program), name, flags);
    });
}
