import { mkdirSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { REPORT_FORMATS, reportFormatOf, type ReportFormat } from '../../report/formats.js';
import type { StudyReport } from '../../report/report-study.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import type { Workspace } from '../../workspace/workspace.js';
import { examples, workspaceOf, type Program } from '../command.js';
import { outFlag } from '../flags.js';
import { say } from '../output.js';
import { viewOf, withReportFlags } from '../view-flags.js';

type ReportFlags = {
  readonly format?: ReportFormat;
  readonly out?: string;
  readonly figures?: string;
};

const WIDEST = 100;

const textWidth = (): number => Math.min(WIDEST, process.stdout.columns || WIDEST);

async function saveFigures(report: StudyReport, folder: string): Promise<void> {
  const { saveFile } = await import('../../system/atomic-file.js');
  mkdirSync(folder, { recursive: true });
  const files = [...(await report.figures())];
  for (const { name, content } of files) await saveFile(join(folder, name), [content]);
  say(`Wrote ${counted(files.length / 2, 'figure')} to ${folder}, as SVG and CSV.`);
}

export async function writeReport(workspace: Workspace, name: string, flags: ReportFlags): Promise<void> {
  const { saveFile } = await import('../../system/atomic-file.js');
  const { reportStudy } = await import('../../report/report-study.js');
  const { withStudy } = await import('../../workspace/open-study.js');
  const { figures } = flags;
  const out = flags.out === '-' ? undefined : flags.out;
  const format = flags.format ?? reportFormatOf(out ?? '') ?? 'text';
  if (out === undefined && format === 'html' && process.stdout.isTTY) {
    throw new InputError('A terminal cannot show HTML.', `Add --out ${name}.html, or run "topictrail serve".`);
  }
  if (figures !== undefined && (figures === '' || statSync(figures, { throwIfNoEntry: false })?.isFile())) {
    throw new InputError(
      `"${figures}" is not a folder.`,
      'Give --figures the name of a folder. It need not exist yet.',
    );
  }

  const report = await withStudy(workspace, name, (open) => reportStudy(open, viewOf(flags)));
  const content = await report.write(format, {
    width: out === undefined ? textWidth() : WIDEST,
    figures: figures && (relative(dirname(out ?? '.'), figures).replaceAll(sep, '/') || '.'),
  });
  if (figures !== undefined) await saveFigures(report, figures);
  if (out === undefined) return void process.stdout.write(content);
  await saveFile(out, [content]);
  say(`Wrote ${out}.`);
}

export function addReport(program: Program): void {
  const command = program
    .command('report')
    .description("write the study's results")
    .argument('<name>', 'the topic')
    .addOption(new Option('--format <format>', "the default is --out's extension, or text").choices(REPORT_FORMATS))
    .addOption(outFlag())
    .option('--figures <folder>', 'also write each chart there as SVG, with its numbers as CSV');
  withReportFlags(command)
    .addHelpText(
      'after',
      examples(
        'report bees',
        'report bees --out bees.html',
        'report bees --type html --by url --figures paper/figures',
      ),
    )
    .action(async (name, flags) => writeReport(await workspaceOf(program), name, flags));
}
