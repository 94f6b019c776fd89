// A report is made in three steps. compose.ts scans the study, and each part in parts.ts turns the counts into
// paragraphs, tables and figures in no particular format (model.ts). writers/ then renders those as text, Markdown,
// HTML, PDF, LaTeX, JSON or a workbook. charts/ draws the figures, and is loaded only by the formats that show them.

import type { Study, View } from '../analysis/study.js';
import type { ArchiveReader } from '../archive/reader.js';
import { printableJson } from '../system/printable.js';
import { composeReport, type Subject } from './compose.js';
import type { TextFormat } from './formats.js';
import type { Report } from './model.js';
import { jsonReport, type JsonReport } from './writers/json.js';
import { writeLatex } from './writers/latex.js';
import { writeMarkdown } from './writers/markdown.js';
import { writeText } from './writers/text.js';

/** What a report needs of an open study. */
export interface ReportSource {
  readonly topic: Pick<Subject, 'name' | 'description' | 'query' | 'match'>;
  readonly archive: ArchiveReader;
  study(view?: View): Study;
}

export interface WriteOptions {
  /** The columns to which text is wrapped. */
  readonly width?: number;
  /** The path from a Markdown report to the folder of its figures, with forward slashes. */
  readonly figures?: string;
}

/** A study's results, computed once, to be written in any format. It outlives the open study. */
export interface StudyReport {
  readonly content: Report;
  readonly json: JsonReport;
  write(format: TextFormat, options?: WriteOptions): Promise<string>;
  /** Its tables as one XLSX file. */
  workbook(): Promise<Uint8Array>;
  /** Each chart as an SVG file, and its numbers as a CSV file. */
  figures(): Promise<Iterable<{ name: string; content: string }>>;
}

async function subjectOf({ topic, archive }: ReportSource, study: Study): Promise<Subject> {
  // The rounds were judged by the query as it then stood, whatever the topic's file says now.
  const { query, match } = study.facts.rounds.at(-1)?.topic ?? topic;
  const roundCount = archive.rounds.findIndex(({ id }) => id === study.rounds.at(-1)?.id) + 1;
  const { pagesOf: _, ...counts } = study.judgementCounts();
  return {
    name: topic.name,
    description: topic.description,
    query,
    match,
    openRound: archive.openRound?.label,
    digest: study.facts === archive ? await archive.digestInBackground(roundCount) : study.digest(),
    judgements: counts.rows > 0 ? { ...counts, digest: study.judgements.digest() } : undefined,
  };
}

async function written(report: Report, json: JsonReport, format: TextFormat, options: WriteOptions): Promise<string> {
  if (format === 'text') return writeText(report, options.width);
  if (format === 'md') return writeMarkdown(report, options.figures);
  if (format === 'tex') return writeLatex(report);
  if (format === 'html') return (await import('./writers/html.js')).writeHtml(report);
  return `${printableJson(json, 2)}\n`;
}

export async function reportStudy(open: ReportSource, view: View = {}): Promise<StudyReport> {
  const study = open.study(view);
  const pending = subjectOf(open, study);
  const [subject, report] = await Promise.all([pending, composeReport(pending, study)]);
  const json = jsonReport(report, subject, study);
  return {
    content: report,
    json,
    write: (format, options = {}) => written(report, json, format, options),
    workbook: async () => (await import('./writers/workbook.js')).writeWorkbook(report, json, study),
    figures: async () => (await import('./writers/figures.js')).figureFiles(report),
  };
}
