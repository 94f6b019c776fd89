import { existsSync } from 'node:fs';
import { basename } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { OUTCOMES } from '../../model/outcome.js';
import { STRATIFICATIONS } from '../../publish/stratifications.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { count, outFlag, tableFormatFlag } from '../flags.js';
import { say } from '../output.js';
import { viewOf, withViewFlags } from '../view-flags.js';

export function addSample(program: Program): void {
  const command = program
    .command('sample')
    .description('draw a random sample of pages, as a sheet of judgements to fill in')
    .argument('<name>', 'the topic')
    .option('--size <pages>', 'how many to draw', count, 100)
    .option('--seed <seed>', 'the same seed draws the same pages', '1')
    .addOption(new Option('--outcome <outcome>', 'their outcome in the last round').choices(OUTCOMES).default('match'))
    .addOption(new Option('--stratify <by>', 'draw the same number of pages from each group').choices(STRATIFICATIONS))
    .addOption(tableFormatFlag())
    .addOption(outFlag());
  withViewFlags(command)
    .addHelpText('after', examples('sample bees --size 200 --out topics/bees.judgements.xlsx'))
    .action(async (name, flags) => {
      const { drawSample } = await import('../../publish/sample.js');
      const { isJudgementsFile } = await import('../../workspace/judgements/read.js');
      const { withStudy } = await import('../../workspace/open-study.js');
      const { writeTable } = await import('../table-output.js');
      const { out = '-', seed, outcome } = flags;
      if (out !== '-' && existsSync(out) && !out.startsWith('/dev/')) {
        throw new InputError(
          `${out} exists, and may hold coding.`,
          `Name another file, such as ${name}.judgements-2.xlsx.`,
        );
      }
      await withStudy(await workspaceOf(program), name, async (open) => {
        const study = open.study(viewOf(flags));
        const round = study.rounds.at(-1)?.label;
        if (round === undefined)
          throw new InputError(`"${name}" has no finished round.`, `Run "topictrail run ${name}".`);
        const drawn = drawSample(study, open.topic, flags);
        await writeTable(study, drawn, flags);
        const among = `${counted(drawn.population, 'page')} with the outcome ${outcome} in round ${round}`;
        say(`Drew ${drawn.size.toLocaleString('en')} of ${among}, with the seed ${seed}.`);
        if (!isJudgementsFile(name, basename(out)))
          say(`To apply your coding, save it as topics/${name}.judgements.xlsx or .csv.`);
      });
    });
}
