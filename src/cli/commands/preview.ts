import { InputError } from '../../system/errors.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { EXIT } from '../exit.js';
import { print, printJson, say } from '../output.js';

export function addPreview(program: Program): void {
  program
    .command('preview')
    .description("show each source's first results, and a round's likely size and cost, without storing anything")
    .argument('<name>', 'the topic')
    .option('--source <name>', 'ask only this source')
    .option('--json', 'print a line of JSON for each source')
    .addHelpText('after', examples('preview bees', 'preview bees --source brave'))
    .action(async (name, { source, json }) => {
      const { previewTopic } = await import('../../rounds/preview.js');
      const { suggest } = await import('../../system/nearest.js');
      const { readTopic } = await import('../../workspace/topic-file.js');
      const { describePreview } = await import('../preview.js');
      const workspace = await workspaceOf(program);
      const topic = readTopic(workspace, name);
      const names = topic.sources.map((each) => each.name);
      if (names.length === 0)
        throw new InputError(`"${name}" has no source.`, `Add one with "topictrail edit ${name}".`);
      if (source !== undefined && !names.includes(source))
        throw new InputError(`"${name}" has no source "${source}".`, suggest(source, names));

      const sources = topic.sources.filter((each) => each.name === (source ?? each.name));
      say(`Asking ${sources.map((each) => each.name).join(', ')}. Nothing is stored.`);
      const previews = await previewTopic(workspace, { ...topic, sources });
      if (json) previews.forEach(printJson);
      else print(previews.map(describePreview).join('\n\n'));
      if (previews.some(({ problem }) => problem)) process.exitCode = EXIT.unfinished;
    });
}
