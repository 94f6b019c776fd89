// Where `report` and `compare` write, and in which format.
import { mkdirSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, relative, sep } from 'node:path';
import { Option } from '@commander-js/extra-typings';
import { REPORT_FORMATS, reportFormatOf, type ReportFormat } from '../report/formats.js';
import type { WritableReport, WriteOptions } from '../report/writers/catalog.js';
import { InputError, errorMessage } from '../system/errors.js';
import { counted } from '../system/printable.js';
import type { Workspace } from '../workspace/workspace.js';
import { say, warn } from './output.js';

export type OutputFlags = {
  readonly format?: ReportFormat;
  readonly out?: string;
  readonly figures?: string;
};

const WIDEST = 100;

const textWidth = (): number => Math.min(WIDEST, process.stdout.columns || WIDEST);

const UNFIT_FOR_TERMINAL: readonly ReportFormat[] = ['html', 'pdf', 'xlsx'];

async function saveFigures(report: WritableReport, folder: string, { env }: Workspace): Promise<void> {
  const { saveFile } = await import('../system/atomic-file.js');
  const { canPrint, pngsOf } = await import('../report/writers/chromium.js');
  mkdirSync(folder, { recursive: true });
  const files = [...(await report.figures())];
  for (const { name, content } of files) await saveFile(join(folder, name), [content]);

  const svgs = files.filter(({ name }) => extname(name) === '.svg');
  const drawing =
    svgs.length > 0 && canPrint(env)
      ? pngsOf(
          svgs.map(({ content }) => content),
          env,
        )
      : undefined;
  // The other files are whole without them.
  const pngs = await drawing?.catch((error: unknown) => {
    warn(`No PNG files were made. ${errorMessage(error)}`);
    return undefined;
  });
  for (const [place, png] of pngs?.entries() ?? []) {
    await saveFile(join(folder, `${basename(svgs[place]?.name ?? '', '.svg')}.png`), [png]);
  }
  say(`Wrote ${counted(svgs.length, 'figure')} to ${folder}, as ${pngs ? 'SVG, PNG' : 'SVG'} and CSV.`);
  if (!canPrint(env)) say('For PNG files too, install Chromium, Chrome or Edge.');
}

async function contentOf(
  report: WritableReport,
  format: ReportFormat,
  options: WriteOptions,
  { env }: Workspace,
): Promise<string | Uint8Array> {
  if (format === 'xlsx') return report.workbook();
  if (format !== 'pdf') return report.write(format, options);
  const { pdfOf } = await import('../report/writers/chromium.js');
  return pdfOf(await report.write('html'), env);
}

/** Makes a report only once the flags are known to be sound, and writes it where they say. */
export async function deliverReport(
  workspace: Workspace,
  name: string,
  flags: OutputFlags,
  make: () => Promise<WritableReport>,
): Promise<void> {
  const { saveFile } = await import('../system/atomic-file.js');
  const { figures } = flags;
  const out = flags.out === '-' ? undefined : flags.out;
  const format = flags.format ?? reportFormatOf(out ?? '');
  if (out === undefined && UNFIT_FOR_TERMINAL.includes(format) && process.stdout.isTTY) {
    const advice = `Add --out ${name}.${format}, or run "topictrail serve".`;
    throw new InputError(`A terminal cannot show ${format.toUpperCase()}.`, advice);
  }
  if (format === 'pdf') (await import('../report/writers/chromium.js')).requirePrinter(workspace.env);
  if (figures !== undefined && (figures === '' || statSync(figures, { throwIfNoEntry: false })?.isFile())) {
    throw new InputError(
      `"${figures}" is not a folder.`,
      'Give --figures the name of a folder. It need not exist yet.',
    );
  }

  const report = await make();
  const options = {
    width: out === undefined ? textWidth() : WIDEST,
    figures: figures && (relative(dirname(out ?? '.'), figures).replaceAll(sep, '/') || '.'),
  };
  const content = await contentOf(report, format, options, workspace);
  if (figures !== undefined) await saveFigures(report, figures, workspace);
  if (out === undefined) return void process.stdout.write(content);
  await saveFile(out, [content]);
  say(`Wrote ${out}.`);
}

export const formatFlag = (): Option<'--format <format>', undefined, undefined, undefined, false, ReportFormat> =>
  new Option('--format <format>', "the default is --out's extension, or text").choices(REPORT_FORMATS);

export const figuresFlag = (): Option<'--figures <folder>'> =>
  new Option('--figures <folder>', 'also write each chart there as SVG and PNG, with its numbers as CSV');
