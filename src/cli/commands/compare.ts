import { InputError } from '../../system/errors.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { outFlag } from '../flags.js';
import { deliverReport, figuresFlag, formatFlag } from '../report-output.js';
import { viewOf, withViewFlags } from '../view-flags.js';

export function addCompare(program: Program): void {
  const command = program
    .command('compare')
    .description('set several topics side by side')
    .argument('<names...>', 'two or more topics')
    .addOption(formatFlag())
    .addOption(outFlag())
    .addOption(figuresFlag());
  withViewFlags(command)
    .addHelpText('after', examples('compare bees wasps', 'compare bees wasps ants --out insects.html'))
    .action(async (given, flags) => {
      const names = [...new Set(given)];
      if (names.length < 2) throw new InputError('Name at least two topics.', 'For one, use "topictrail report".');
      const { compareTopics, comparedTopic } = await import('../../report/compare.js');
      const { withStudy } = await import('../../workspace/open-study.js');
      const { requireTopic } = await import('../../workspace/topic-file.js');
      const workspace = await workspaceOf(program);
      for (const name of names) requireTopic(workspace, name);
      await deliverReport(workspace, 'comparison', flags, async () => {
        const topics = [];
        for (const name of names) {
          topics.push(await withStudy(workspace, name, (open) => comparedTopic(name, open.study(viewOf(flags)))));
        }
        return compareTopics(topics);
      });
    });
}
