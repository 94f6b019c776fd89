import { mkdirSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import type { Command } from 'commander';
import { saveFile } from '../../system/atomic-file.js';
import { InputError } from '../../system/errors.js';
import { counted } from '../../system/printable.js';
import { reportFormatOf, type ReportFormat } from '../../report/formats.js';
import { withStudy } from '../../workspace/open-study.js';
import { reportStudy, type StudyReport } from '../../report/report-study.js';
import type { Workspace } from '../../workspace/workspace.js';
import { say } from '../output.js';
import { viewOf, type ViewFlags } from '../view-flags.js';
import { workspaceOf } from '../workspace.js';

export interface ReportFlags extends ViewFlags {
  readonly format?: ReportFormat;
  readonly out?: string;
  readonly figures?: string;
}

const WIDEST = 100;

const textWidth = (): number => Math.min(WIDEST, process.stdout.columns || WIDEST);

async function saveFigures(report: StudyReport, folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const files = [...(await report.figures())];
  for (const { name, content } of files) await saveFile(join(folder, name), [content]);
  say(`Wrote ${counted(files.length / 2, 'figure')} to ${folder}, as SVG and CSV.`);
}

export async function writeReport(workspace: Workspace, name: string, flags: ReportFlags): Promise<void> {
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

export const reportCommand = (name: string, flags: ReportFlags, command: Command): Promise<void> =>
  writeReport(workspaceOf(command), name, flags);
