import { printableJson } from '../../system/printable.js';
import type { TextFormat } from '../formats.js';
import type { Report } from '../model.js';
import { writeLatex } from './latex.js';
import { writeMarkdown } from './markdown.js';
import { writeText } from './text.js';
import type { WorkbookContents } from './workbook.js';

export interface WriteOptions {
  /** The columns to which text is wrapped. */
  readonly width?: number;
  /** The path from a Markdown report to the folder of its figures, with forward slashes. */
  readonly figures?: string;
}

/** Results, computed once, to be written in any format. They outlive the open study. */
export interface WritableReport<Json = unknown> {
  readonly content: Report;
  readonly json: Json;
  write(format: TextFormat, options?: WriteOptions): Promise<string>;
  /** Its tables as one XLSX file. */
  workbook(): Promise<Uint8Array>;
  /** Each chart as an SVG file, and its numbers as a CSV file. */
  figures(): Promise<Iterable<{ name: string; content: string }>>;
}

export function writable<Json>(report: Report, json: Json, workbook: WorkbookContents): WritableReport<Json> {
  return {
    content: report,
    json,
    async write(format, options = {}) {
      if (format === 'text') return writeText(report, options.width);
      if (format === 'md') return writeMarkdown(report, options.figures);
      if (format === 'tex') return writeLatex(report);
      if (format === 'html') return (await import('./html.js')).writeHtml(report);
      return `${printableJson(json, 2)}\n`;
    },
    workbook: async () => (await import('./workbook.js')).writeWorkbook(report, workbook),
    figures: async () => (await import('./figures.js')).figureFiles(report),
  };
}
