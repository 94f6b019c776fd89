import type { Workspace } from '../../workspace/workspace.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { outFlag } from '../flags.js';
import { deliverReport, figuresFlag, formatFlag, type OutputFlags } from '../report-output.js';
import { viewOf, withReportFlags } from '../view-flags.js';

export async function writeReport(workspace: Workspace, name: string, flags: OutputFlags): Promise<void> {
  const { reportStudy } = await import('../../report/report-study.js');
  const { withStudy } = await import('../../workspace/open-study.js');
  await deliverReport(workspace, name, flags, () =>
    withStudy(workspace, name, (open) => reportStudy(open, viewOf(flags))),
  );
}

export function addReport(program: Program): void {
  const command = program
    .command('report')
    .description("write the study's results")
    .argument('<name>', 'the topic')
    .addOption(formatFlag())
    .addOption(outFlag())
    .addOption(figuresFlag());
  withReportFlags(command)
    .addHelpText(
      'after',
      examples(
        'report bees',
        'report bees --out bees.html',
        'report bees --out bees.pdf',
        'report bees --type html --by url --figures paper/figures',
      ),
    )
    .action(async (name, flags) => writeReport(await workspaceOf(program), name, flags));
}
